// The answers of solve/answer.hpp, for people and as JSON. docs/json.md lists the keys.
#pragma once

#include <string>

#include "solve/answer.hpp"

namespace antipode {

struct AnswerStyle {
  solve::Notation notation = solve::Notation::kTile;
  bool steps = false;  // in text, draw a solution step by step
  double pace = 4;     // moves a second, for a comparison
  bool all_words = false;
};

// In full, or on one line if it is one of many. A BadPosition has no text.
std::string answer_text(const Answer& answer, const AnswerStyle& style = {});
// One object on one line, with its line break.
std::string answer_json(const Answer& answer, const AnswerStyle& style = {});

}  // namespace antipode
