#include "store/export_text.hpp"

#include "base/text.hpp"

namespace antipode {

std::string csv_field(std::string_view name) {
  std::string text = printable(name, SIZE_MAX);
  const std::size_t first = text.find_first_not_of(' ');
  if (first != std::string::npos && first == text.find_first_of("=+-@")) text.insert(0, 1, '\'');
  if (text.find_first_of("\",;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

std::string xml_text(std::string_view name) {
  const std::string text = printable(name, SIZE_MAX);
  std::string escaped;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view before = rest;
    switch (take_character(rest)) {
      case '&':
        escaped += "&amp;";
        break;
      case '<':
        escaped += "&lt;";
        break;
      case '>':
        escaped += "&gt;";
        break;
      case 0xFFFE:  // XML has no way to write these two
      case 0xFFFF:
        escaped += "&#xFFFD;";
        break;
      default:
        escaped += before.substr(0, before.size() - rest.size());
    }
  }
  return escaped;
}

}  // namespace antipode
