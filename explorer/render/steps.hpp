// A solution as a lesson: what each step achieves, and why.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "solve/answer.hpp"

namespace antipode {

// A placement of a hand method, or a move of a shortest solution.
struct Step {
  std::string lead;  // what the phase is for, if the step begins one
  std::string aim;
  std::string why;
  Position tiles;       // those that it is about
  std::size_t end = 0;  // the slides made so far
};

// The solution must have steps, here and for the page.
std::vector<Step> explain_steps(const Solution& solution, const Arrangement& goal);

// What the letters and numbers of the moves mean.
std::string notation_legend(solve::Notation notation, Metric metric);

std::string steps_text(const Solution& solution, const Arrangement& goal, solve::Notation notation);
// The state after each move of a word.
std::string steps_text(const Solution& solution, const Puzzle& puzzle, const Goal& goal);

// One page of HTML that needs no other file, and plays the solution.
std::string solution_page(const Solution& solution, const Arrangement& goal,
                          solve::Notation notation);
std::string blocks_page(const Solution& solution, const Puzzle& puzzle);  // it must have a path

}  // namespace antipode
