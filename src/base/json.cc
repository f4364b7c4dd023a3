#include "base/json.h"

#include <ranges>

#include "base/secrets.h"

namespace eyelid::inline base {

std::string DumpJson(const Json& json, int indent) {
  std::string dumped = MaskSecrets(json.dump(indent, ' ', false, Json::error_handler_t::replace));
  if (indent < 0) return dumped;
  std::string text;
  bool after_number = false;
  for (const auto part : std::views::split(dumped, '\n')) {
    const std::string_view line(part.begin(), part.end());
    const std::string_view content = line.substr(line.find_first_not_of(' '));
    const bool number = content.find_first_of("-0123456789") == 0;
    const bool joins =
        number ? after_number || text.ends_with('[') : after_number && content.starts_with(']');
    if (!text.empty() && (!joins || text.back() == ',')) text += joins ? ' ' : '\n';
    text += joins ? content : line;
    after_number = number;
  }
  return text;
}

}  // namespace eyelid::inline base
