// The tables that go into a paper or to the OEIS: layers, antipodes, a summary, and a family's
// diameters and triangle. Each is made as a Table of texts, and then written as CSV, a b-file or
// LaTeX.

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "base/error.hpp"
#include "base/quantities.hpp"
#include "base/text.hpp"
#include "export/writers.hpp"
#include "notation/word.hpp"
#include "statistics/family.hpp"

namespace antipode {
namespace {

using Row = std::vector<std::string>;

struct Table {
  Row heads;
  std::vector<Row> rows;
  Row totals;                     // a last row, set apart; only in LaTeX
  std::string columns;            // in LaTeX, their alignment; to the right by default
  std::uint64_t first_index = 0;  // in a b-file
};

enum class TableUse : std::uint8_t {
  kRecords,   // for a program: a row for each value, and plain numbers
  kSequence,  // the last column alone, which must then have no gaps
  kReading    // for people
};

void put_row(const Row& row, std::string (*escape)(std::string_view), const char* between,
             const char* end, ExportText& out) {
  for (const std::string& cell : row) out.put(escape(cell), &cell == &row.back() ? end : between);
}

std::string label_of(const Result& result) {
  return result.subject.name + (result.subject.metric == "mtm" ? " (multi-tile)" : "");
}

// A row for each layer of each result. If there are `keys`, the result's leads the row.
Table layers_in_turn(const std::vector<Result>& results, const char* key_name, const Row& keys) {
  Table table{{"depth", "states"}};
  if (!keys.empty()) table.heads.insert(table.heads.begin(), key_name);
  for (std::size_t i = 0; i < results.size(); ++i) {
    for (std::size_t depth = 0; depth < results[i].layers.size(); ++depth) {
      Row& row = table.rows.emplace_back();
      if (!keys.empty()) row.push_back(keys[i]);
      row.insert(row.end(), {std::to_string(depth), std::to_string(results[i].layers[depth].size)});
    }
  }
  return table;
}

// A column for each result.
Table layers_side_by_side(const std::vector<Result>& results, const Row& heads) {
  Table table{.heads = {"Distance"}, .totals = {"Total"}};
  table.heads.insert(table.heads.end(), heads.begin(), heads.end());
  std::size_t depths = 0;
  for (const Result& result : results) {
    depths = std::max(depths, result.layers.size());
    table.totals.push_back((result.complete() ? "" : "at least ") + format_count(result.states()));
  }
  for (std::size_t depth = 0; depth < depths; ++depth) {
    Row& row = table.rows.emplace_back(1, std::to_string(depth));
    for (const Result& result : results) {
      const char* beyond = result.complete() ? "" : "?";
      row.push_back(depth < result.layers.size() ? format_count(result.layers[depth].size)
                                                 : beyond);
    }
  }
  return table;
}

Table layers_table(const std::vector<Result>& results, TableUse use) {
  Row labels;
  for (const Result& result : results) labels.push_back(label_of(result));
  if (use == TableUse::kReading) return layers_side_by_side(results, labels);
  if (use == TableUse::kSequence && results.size() > 1) {
    throw bad_input("a b-file holds one sequence").hint("data=triangle").hint("data=diameters");
  }
  Table table = layers_in_turn(results, "puzzle", results.size() > 1 ? labels : Row());
  if (use == TableUse::kSequence || std::ranges::all_of(results, &Result::complete)) return table;
  table.heads.emplace_back("complete");
  auto row = table.rows.begin();
  for (const Result& result : results) {
    for (std::size_t i = 0; i < result.layers.size(); ++i)
      (row++)->emplace_back(result.complete() ? "true" : "false");
  }
  return table;
}

Table antipodes_table(const std::vector<Result>& results, const Warn& warn) {
  Table table{.heads = {"puzzle", "depth", "position", "word"}, .columns = "lrll"};
  const auto has_all = [](const Result& result) {
    return result.antipodes.size() == result.layers.back().size;
  };
  const bool all_stored = std::ranges::all_of(results, has_all);
  if (!all_stored) table.heads.emplace_back("complete");
  for (const Result& result : results) {
    const std::string name = printable(label_of(result));
    const bool has_words = !result.antipode_words.empty();
    if (!has_words) warn(name + " was searched without asking for words, so they are left empty");
    if (!has_all(result)) {
      warn(fmt::format("{} has {} antipodes, of which {} are stored", name,
                       format_count(result.layers.back().size),
                       format_count(result.antipodes.size())));
    }
    for (std::size_t i = 0; i < result.antipodes.size(); ++i) {
      table.rows.push_back(
          {label_of(result), std::to_string(result.layers.size() - 1),
           fmt::to_string(fmt::join(result.subject.entries_of(result.antipodes[i]), " ")),
           has_words ? spell_word(result.antipode_words[i], result.subject.move_names) : ""});
      if (!all_stored) table.rows.back().emplace_back(has_all(result) ? "true" : "false");
    }
  }
  return table;
}

// The results by n. A b-file and a triangle do not name their puzzles, so they are refused unless
// those are one family.
std::multimap<std::size_t, Result> family_by_size(const ExportInput& input, TableUse use) {
  const std::vector<Result>& results = input.results;
  const bool for_bfile = use == TableUse::kSequence;
  const bool by_n_alone = for_bfile || input.data == ExportData::kTriangle;
  std::vector<Definition> puzzles;
  puzzles.reserve(results.size());
  for (const Result& result : results) puzzles.push_back(stored_definition(result));
  const FamilySizes sizes = family_sizes(puzzles);
  std::multimap<std::size_t, Result> by_size;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const auto same = by_size.find(sizes.n[i]);
    if (same != by_size.end() && by_n_alone) {
      throw bad_input("{} and {} are of the same size, so they are not two members of one family",
                      printable(label_of(same->second)), printable(label_of(results[i])));
    }
    by_size.emplace(sizes.n[i], results[i]);
  }
  if (!sizes.is_family && results.size() > 1) {
    const std::string doubt = "by their definitions, these puzzles do not look like one family";
    if (by_n_alone) throw bad_input("{}", doubt).hint(for_bfile ? "format=csv" : "data=layers");
    input.warn(doubt + "; n is the number of places");
  }
  for (std::size_t n = by_size.begin()->first; for_bfile && n < by_size.rbegin()->first; ++n) {
    if (by_size.contains(n)) continue;
    throw bad_input("a b-file has no gaps, and there is no result for n = {}", n)
        .hint("format=csv");
  }
  return by_size;
}

// From the searches of all starts, or from one search of a Cayley graph, whose vertices are alike.
bool has_diameter(const Result& result) {
  const Subject& subject = result.subject;
  const bool is_cayley =
      subject.kind == "matrices" || (subject.kind == "permutation" && subject.distinct_tokens);
  return result.all_starts || (is_cayley && subject.starts.size() == 1);
}

std::size_t diameter_of(const Result& result) {
  return result.all_starts ? result.all_starts->diameter() : result.layers.size() - 1;
}

Table diameters_table(const std::vector<Result>& results, const Row& sizes, bool exact,
                      bool for_people) {
  Table table{.heads = {"puzzle", "n", "states", exact ? "diameter" : "eccentricity"},
              .columns = "l"};
  for (std::size_t i = 0; i < results.size(); ++i) {
    const Result& result = results[i];
    const std::uint64_t greatest = exact ? diameter_of(result) : result.layers.size() - 1;
    table.rows.push_back(
        {label_of(result), sizes[i],
         for_people ? format_count(result.states()) : std::to_string(result.states()),
         std::to_string(greatest)});
  }
  return table;
}

Table family_table(const ExportInput& input, TableUse use) {
  std::multimap<std::size_t, Result> family = family_by_size(input, use);
  const bool for_people = use == TableUse::kReading;
  std::vector<Result> results;
  Row sizes;
  for (auto& [n, result] : family) {
    results.push_back(std::move(result));
    sizes.push_back(std::to_string(n));
  }
  Table table;
  if (input.data != ExportData::kTriangle) {
    table = diameters_table(results, sizes, input.data == ExportData::kDiameters, for_people);
  } else if (for_people) {
    for (std::string& n : sizes) n.insert(0, "n = ");
    table = layers_side_by_side(results, sizes);
  } else {
    table = layers_in_turn(results, "n", sizes);
  }
  table.first_index = family.begin()->first;
  return table;
}

using Cells = std::vector<std::pair<const char*, std::string>>;  // each with its column's head

double mean_depth(const Result& result) {
  double sum = 0;
  for (std::size_t depth = 0; depth < result.layers.size(); ++depth)
    sum += static_cast<double>(depth) * static_cast<double>(result.layers[depth].size);
  return sum / static_cast<double>(result.states());
}

// What is not known is empty, so that no program takes a bound for a value.
Cells summary_record(const Result& result) {
  using std::to_string;
  const Subject& subject = result.subject;
  const Provenance& run = result.run;
  const bool complete = result.complete();
  const auto if_complete = [&](const std::string& text) { return complete ? text : ""; };
  const std::string depth = to_string(result.layers.size() - 1);
  const std::string predicted = subject.space_size ? subject.space_size->decimal() : "";
  return {
      {"puzzle", label_of(result)},
      {"places", subject.starts.empty() ? "" : to_string(subject.starts.front().size())},
      {"move_count", subject.degrees.empty() ? "" : to_string(std::ranges::max(subject.degrees))},
      {"directed", subject.undirected ? "false" : "true"},
      {"complete", complete ? "true" : "false"},
      {"states", to_string(result.states())},
      {"space_size", complete ? to_string(result.states()) : predicted},
      {"depth", depth},
      {"eccentricity", if_complete(depth)},
      {"diameter", has_diameter(result) ? if_complete(to_string(diameter_of(result))) : ""},
      {"antipodes", if_complete(to_string(result.layers.back().size))},
      {"mean_distance", if_complete(fmt::format("{:.6f}", mean_depth(result)))},
      {"largest_layer", to_string(std::ranges::max(result.layer_sizes()))},
      {"engine", run.engine},
      {"device", run.device.value_or("cpu")},
      {"ranks", to_string(run.ranks)},
      {"threads", to_string(run.threads)},
      {"seconds", fmt::format("{:.6f}", result.seconds)},
      {"peak_resident_bytes", to_string(run.peak_resident_bytes)},
      {"file", result.file.string()}};
}

// As many columns as a page has room for.
Cells summary_line(const Result& result) {
  const bool complete = result.complete();
  const std::string bound = complete ? "" : "at least ";
  return {{"Puzzle", label_of(result)},
          {"States", bound + format_count(result.states())},
          {"Eccentricity", bound + std::to_string(result.layers.size() - 1)},
          {"Diameter", has_diameter(result) ? bound + std::to_string(diameter_of(result)) : "?"},
          {"Antipodes", complete ? format_count(result.layers.back().size) : "?"},
          {"Mean distance", complete ? fmt::format("{:.4f}", mean_depth(result)) : "?"}};
}

Table summary_table(const std::vector<Result>& results, TableUse use) {
  Table table{.columns = "l"};
  for (const Result& result : results) {
    Row& row = table.rows.emplace_back();
    for (auto& [head, cell] :
         use == TableUse::kReading ? summary_line(result) : summary_record(result)) {
      if (table.rows.size() == 1) table.heads.emplace_back(head);
      row.push_back(std::move(cell));
    }
  }
  return table;
}

std::string where_it_stopped(const Result& result) {
  return fmt::format("the search of {} stopped at depth {}, before its last layer",
                     printable(label_of(result)), result.layers.size() - 1);
}

Table table_of(const ExportInput& input, TableUse use) {
  if (input.data == ExportData::kSummary) return summary_table(input.results, use);
  for (const Result& result : input.results) {
    if (!result.complete()) {
      const std::string stop = where_it_stopped(result);
      if (input.data != ExportData::kLayers)
        throw bad_input("{}", stop).hint("data=layers").hint("data=summary");
      input.warn("not complete: " + stop);
    } else if (input.data == ExportData::kDiameters && !has_diameter(result)) {
      throw bad_input("the diameter of {} is not known, and may exceed its start's eccentricity",
                      printable(label_of(result)))
          .hint("data=eccentricities")
          .hint("all-starts", "searching again with {}");
    }
  }
  if (input.data == ExportData::kLayers) return layers_table(input.results, use);
  if (input.data == ExportData::kAntipodes) return antipodes_table(input.results, input.warn);
  return family_table(input, use);
}

}  // namespace

void write_table_csv(const ExportInput& input, ExportText& out) {
  const Table table = table_of(input, TableUse::kRecords);
  put_row(table.heads, csv_field, ",", "\n", out);
  for (const Row& row : table.rows) put_row(row, csv_field, ",", "\n", out);
}

void write_bfile(const ExportInput& input, ExportText& out) {
  const Table table = table_of(input, TableUse::kSequence);
  const Result& first = input.results.front();
  if (!first.complete()) out.put("# Not complete: ", where_it_stopped(first), ".\n");
  std::uint64_t index = table.first_index;
  for (const Row& row : table.rows) out.put(index++, " ", row.back(), "\n");
}

// It needs no package.
void write_latex(const ExportInput& input, ExportText& out) {
  const Table table = table_of(input, TableUse::kReading);
  const auto put = [&](const Row& row) { put_row(row, latex_text, " & ", " \\\\\n", out); };
  const std::string right(table.heads.size() - table.columns.size(), 'r');
  out.put("\\begin{tabular}{", table.columns, right, "}\n\\hline\n");
  put(table.heads);
  out.put("\\hline\n");
  std::ranges::for_each(table.rows, put);
  if (!table.totals.empty()) {
    out.put("\\hline\n");
    put(table.totals);
  }
  out.put("\\hline\n\\end{tabular}\n");
}

}  // namespace antipode
