#include <fmt/ranges.h>

#include "output/report/formats.h"
#include "output/report/results_json.h"

namespace eyelid::output {
namespace {

// Without a byte order mark, Excel reads UTF-8 in the local code page.
constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
constexpr std::array kColumns = {"camera",   "file",     "start_s", "end_s", "start_time",
                                 "end_time", "labels",   "score",   "still", "repeats",
                                 "vanished", "snapshot", "clip",    "zones"};

std::string Quoted(std::string_view text) {
  // A spreadsheet would run text that starts like a formula.
  const bool formula = text.find_first_of("=+-@\t\r") == 0;
  std::string quoted = formula ? "\"'" : "\"";
  for (const char character : text) quoted.append(character == '"' ? 2 : 1, character);
  return quoted + '"';
}

std::string Cell(const Json& value) {
  if (value.is_null()) return "";
  if (value.is_string()) return Quoted(value.get<std::string>());
  if (value.is_array()) {
    return Quoted(fmt::format("{}", fmt::join(value.get<std::vector<std::string>>(), ", ")));
  }
  return value.dump();
}

}  // namespace

void WriteEventsCsv(const storage::ScanResults& /*results*/, const storage::EachFile& files,
                    std::ostream& out) {
  out << fmt::format("{}{}\r\n", kByteOrderMark, fmt::join(kColumns, ","));
  files({.events = true}, [&](const storage::FileResult& file) {
    for (const pipeline::Event& event : file.events) {
      if (event.possible) continue;
      // The round trip through text makes invalid bytes in a name come out as they do in
      // events.json.
      Json fields = Json::parse(DumpJson(EventJson(file, event)));
      std::vector<std::string> cells;
      cells.reserve(kColumns.size());
      for (const char* column : kColumns) cells.push_back(Cell(fields[column]));
      out << fmt::format("{}\r\n", fmt::join(cells, ","));
    }
  });
}

}  // namespace eyelid::output
