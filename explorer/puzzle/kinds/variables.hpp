// A puzzle of variables and rules, as PSVN has them. Hanoi, peg solitaire and Lights Out are such.
//
// A rule has a term for each variable on either side. A term is a value, "-" for any value or no
// change, or a name that stands for the same value wherever it is. On the left it may also be a
// choice such as "A|B", which PSVN lacks. There a term such as "*0" is not tested, and elsewhere
// the star means nothing. Case does not count.
//
// Encoding: a value that is written as a number below 256 is that number in a Position. The others
// take the free numbers in order.
#pragma once

#include <map>

#include "puzzle/guarded.hpp"
#include "puzzle/kind.hpp"

namespace antipode {

class Variables final : public Kind {
 public:
  using Terms = std::vector<std::string>;

  // These four are called in this order, and throw an Error (kBadInput). The domain "4" is always
  // there, with the values 0 to 3, and so is "4N", with 1 to 4.
  void add_domain(const std::string& name, const Terms& values);
  void add_variable(const std::string& domain);
  void add_rule(const Terms& left, const Terms& right, const std::string& label);
  void add_goal(const Terms& terms);

  // Every state that is a goal, or none if there are more than `most`.
  std::vector<Position> goal_states(std::size_t most) const;

  const char* name() const override { return "rules"; }
  std::size_t places() const override { return domain_of_.size(); }
  void check() const override;
  void check_start(const Position& start) const override;
  std::string config(const std::vector<Position>& starts) const override;
  Model::Parts moves(const std::vector<Places>& blank_sets) const override;
  Position usual_start() const override;
  bool arranges_tokens() const override { return false; }
  Position read(const std::vector<std::string>& words, bool plain_numbers) const override;
  bool has_short_values() const override;
  std::string goal() const override;
  std::vector<Position> whole_goals() const override { return goal_states(goals_.size()); }
  std::string show(const Position& position) const override;

  Places row_lengths;         // if it has any, a state is shown in rows, without spaces
  std::string unequal_costs;  // where the rules' costs first differ, if they do

 private:
  struct Domain {
    std::string name;
    Values values;
    std::map<std::string, Token> numbers;  // by the value's name in small letters
    std::map<Token, std::string> names;
  };
  using Bindings = std::map<std::string, Place>;  // the first variable that has each name

  void keep_domain(const std::string& name, const Terms& values);
  const Domain& domain(std::size_t place) const { return domains_[domain_of_[place]]; }
  std::optional<Token> value_of(std::size_t place, const std::string& term) const;
  Place bound_place(std::size_t place, const std::string& term, const Bindings& bindings) const;
  Guard guard_of(const Terms& terms, Bindings& bindings) const;
  std::vector<std::string> rule_names() const;

  std::vector<Domain> domains_;
  Places domain_of_;
  std::vector<Rule> rules_;
  std::vector<std::string> labels_;  // by rule
  std::vector<Guard> goals_;
  // As PSVN has them, for the config.
  std::vector<std::string> domain_lines_;
  std::vector<std::string> rule_lines_;
  std::vector<std::string> goal_lines_;
};

}  // namespace antipode
