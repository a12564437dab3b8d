#include "notation/puzzles/script.hpp"

#include <algorithm>
#include <array>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "notation/lines.hpp"

namespace antipode {
namespace {

// Functions and methods that change no generator.
constexpr std::string_view kQuestions =
    "Size Order Print print Display View StructureDescription GroupName IdGroup IdentifyGroup "
    "FactoredOrder Degree NrMovedPoints MovedPoints LargestMovedPoint SmallestMovedPoint Support "
    "Length len Orbit Orbits OrbitLengths Transitivity GeneratorsOfGroup Generators Elements "
    "AsList AsSet AsSSortedList ConjugacyClasses NrConjugacyClasses CharacterTable SignPerm "
    "CycleStructurePerm CycleStructure NumberOfGenerators Ngens GrowthFunctionOfGroup Exponent "
    "Factors CompositionFactors order cardinality degree gens generators elements list orbit "
    "orbits exponent group_id structure_description LoadPackage quit";
// These may stand inside a question.
constexpr std::string_view kConstructions =
    "Group PermutationGroup Permutation Stabilizer Stabiliser DerivedSubgroup Centre Center";

bool is_question(std::string_view word) {
  const bool is_test =
      word.starts_with("is_") || (word.starts_with("Is") && word.size() > 2 && word[2] < 'a');
  return is_test || is_listed(word, kQuestions);
}

bool is_in_word(char c) { return is_letter(c) || is_digit(c) || c == '_'; }

std::string_view leading_word(std::string_view text) {
  return text.substr(0, std::ranges::find_if_not(text, is_in_word) - text.begin());
}

// The length of the string that begins at `at`, or 0. The quote in a' begins none.
std::size_t string_length(std::string_view text, std::size_t at) {
  if (!is_among(text[at], "\"'")) return 0;
  if (text[at] == '\'' && at > 0 && (is_in_word(text[at - 1]) || is_among(text[at - 1], ")]")))
    return 0;
  const std::size_t end = text.find_first_of(std::string{text[at], '\n'}, at + 1);
  return end != std::string_view::npos && text[end] != '\n' ? end + 1 - at : 0;
}

bool is_magma(std::string script) {
  std::erase(script, ' ');
  return std::ranges::any_of(std::array{"PermutationGroup<", "MatrixGroup<", "sub<", "Sym("},
                             [&](const char* sign) { return script.find(sign) != script.npos; });
}

// Magma's # counts, so it begins a comment only on a line of its own that ends no statement.
bool begins_comment(std::string_view text, std::size_t at, bool magma) {
  if (text[at] != '#' || !magma) return text[at] == '#';
  return (at == 0 || text[at - 1] == '\n') &&
         !is_among(';', text.substr(at, text.find('\n', at) - at));
}

// A backslash at the end of a line continues it, even in the middle of a number.
std::string without_comments(std::string_view text, bool magma) {
  std::string kept;
  std::size_t line_ends = 0;  // that are owed
  bool python = false;        // whether this line is Python's, where // divides
  for (std::size_t at = 0; at < text.size();) {
    const std::string_view rest = text.substr(at);
    std::size_t length = std::max<std::size_t>(string_length(text, at), 1);
    if (rest.starts_with("/*")) {
      length = rest.find("*/", 2);
      if (length == std::string_view::npos) throw bad_input("a comment lacks '*/'");
      length += 2;
      kept.append(std::ranges::count(rest.substr(0, length), '\n'), '\n') += ' ';
    } else if (begins_comment(text, at, magma) || (rest.starts_with("//") && !python) ||
               rest.starts_with("```")) {
      length = std::min(rest.size(), rest.find('\n'));
    } else if (rest.starts_with("\\\n")) {
      length = 2;
      ++line_ends;
    } else {
      python = rest.front() != '\n' &&
               (python || rest.starts_with("**") || (rest.front() == '=' && !kept.ends_with(':')));
      if (rest.front() == '\n') kept.append(std::exchange(line_ends, 0), '\n');
      kept += rest.substr(0, length);
    }
    at += length;
  }
  return kept;
}

constexpr std::array<std::string_view, 6> kPrompts{"gap>", "sage:", ">>>", "....:", "...", "> "};

std::size_t prompt_length(std::string_view line) {
  for (const std::string_view prompt : kPrompts) {
    if (line.starts_with(prompt)) return prompt.size();
  }
  return 0;
}

bool assigns(std::string_view line) {
  const std::string_view name = leading_word(line);
  const std::string_view rest = trimmed(line.substr(name.size()), " \t");
  return !name.empty() && name != "Order" && (rest.starts_with('=') || rest.starts_with(":="));
}

}  // namespace

// In a session, a line without a prompt is an answer, unless it goes on with a statement, assigns,
// or ends in a semicolon.
std::string statements_of(std::string_view text) {
  std::string script = without_comments(text, false);
  if (is_magma(script)) script = without_comments(text, true);
  const bool session =
      prompt_length(trimmed(script, " \t\n")) > 0 ||
      std::ranges::any_of(std::span(kPrompts).first(3), [&](std::string_view prompt) {
        return script.find('\n' + std::string(prompt)) != std::string::npos;
      });
  if (!session) return script;
  const bool needs_semicolons = script.find(":=") != std::string::npos;
  std::string kept;
  std::ptrdiff_t open_brackets = 0;
  bool unfinished = false;
  for (std::string_view rest = script; !rest.empty(); kept += '\n') {
    std::string_view line = trimmed(rest.substr(0, rest.find('\n')), " \t");
    rest.remove_prefix(std::min(rest.size() - 1, rest.find('\n')) + 1);
    const std::size_t prompt = prompt_length(line);
    if (prompt == 0 && !unfinished && !assigns(line) && !line.ends_with(';')) continue;
    line.remove_prefix(prompt);
    kept += line;
    for (const char c : line) open_brackets += is_among(c, "([") ? 1 : is_among(c, ")]") ? -1 : 0;
    if (!line.empty()) unfinished = open_brackets > 0 || (needs_semicolons && line.back() != ';');
  }
  return kept;
}

std::string_view Script::rest() {
  for (; at_ < text_.size() && is_among(text_[at_], " \t\n"); ++at_) {
    if (text_[at_] != '\n') continue;
    ++line_;
    line_start_ = at_ + 1;
  }
  return text_.substr(at_);
}

bool Script::take(std::string_view symbol) {
  if (!rest().starts_with(symbol)) return false;
  at_ += symbol.size();
  return true;
}

void Script::expect(const std::string& symbol) {
  if (!take(symbol)) throw unexpected("'" + symbol + "'");
}

std::string_view Script::next_word() { return leading_word(rest()); }

std::string Script::word() {
  std::string found(next_word());
  at_ += found.size();
  return found;
}

std::size_t Script::number(std::size_t most) {
  if (!is_digit(peek())) throw unexpected("a number");
  const std::string digits = word();
  const std::optional<std::uint64_t> value = parse_count(digits);
  if (value && *value <= most) return *value;
  throw bad_input("'{}' is not a number up to the limit of {}", printable(digits, 30),
                  format_count(most));
}

std::string_view Script::quoted() {
  const std::string_view text = rest();
  const std::size_t length = string_length(text_, at_);
  if (length == 0) throw unexpected("a text between two quotes");
  at_ += length;
  return text.substr(1, length - 2);
}

void Script::skip_line() { at_ = std::min(text_.find('\n', at_), text_.size()); }

void Script::skip_brackets() {
  for (int depth = 1; depth > 0; ++at_) {
    if (rest().empty()) throw unexpected("')'");
    depth += text_[at_] == '(' ? 1 : text_[at_] == ')' ? -1 : 0;
  }
}

bool Script::take_question() {
  std::string_view word = next_word();
  const std::string_view after = text_.substr(at_ + word.size());
  const bool method = !word.empty() && after.starts_with('.');
  if (method) word = leading_word(after.substr(1));
  const bool is_call = method || trimmed(after.substr(0, 80), " ").starts_with('(');
  if (!(is_call && is_question(word)) && !is_listed(word, "print printf quit") && peek() != '#')
    return false;
  for (int depth = 0; at_ < text_.size() && (depth > 0 || !is_among(text_[at_], ";\n"));) {
    if (depth > 0 && rest().empty()) break;
    const char c = text_[at_];
    word = leading_word(text_.substr(at_));
    at_ += std::max({word.size(), string_length(text_, at_), std::size_t{1}});
    depth += is_among(c, "([") ? 1 : is_among(c, ")]") ? -1 : 0;
    const bool called = !word.empty() && trimmed(text_.substr(at_, 80), " ").starts_with('(');
    if (called && !is_question(word) && !is_listed(word, kConstructions))
      throw bad_input("'{}' may change the generators, and the text is never run",
                      printable(word, 40));
    if (depth < 0 || (depth > 0 && (c == ';' || at_ == text_.size())) ||
        (depth == 0 && text_.substr(at_).starts_with(":=")))
      throw unexpected("the end of the statement");
  }
  return true;
}

std::string_view Script::gap() {
  rest();
  const std::string_view before = text_.substr(0, at_);
  return before.substr(before.find_last_not_of(" \t\n") + 1);
}

std::size_t Script::column() {
  rest();
  return at_ - line_start_;
}

Error Script::unexpected(const std::string& wanted) {
  const std::string_view text = rest();
  if (text.empty()) return bad_input("the text is cut short: {} should follow", wanted);
  return bad_input("expected {}, but found '{}'", wanted,
                   printable(text.substr(0, text.find('\n')), 30));
}

}  // namespace antipode
