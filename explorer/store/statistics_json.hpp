// Statistics as the JSON objects of docs/json.md, which result files hold and scripts read.
#pragma once

#include <nlohmann/json_fwd.hpp>

#include "search/graph_statistics.hpp"

namespace antipode {

nlohmann::ordered_json as_json(const Statistics& statistics);
nlohmann::ordered_json as_json(const AllStarts& all_starts);

// Nothing if the text is not such an object.
std::optional<Statistics> parse_statistics(const std::string& text);
std::optional<AllStarts> parse_all_starts(const std::string& text);

}  // namespace antipode
