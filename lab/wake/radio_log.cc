#include "lab/wake/radio_log.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <stdexcept>

namespace eyelid::lab {
namespace {

// A reading further than this from a track's median time is dropped, so that a mistyped time cannot
// make the track years long.
constexpr Time kMaxReadingOffset = std::chrono::days(7);
constexpr double kMaxTimeS = 1e11;

bool InView(const CsvTable& table, const CsvTable::Row& row) {
  const std::string& text = table.Text(row, "in_view");
  const std::optional<double> number = addons::ParseNumber(text);
  if (number == 1 || text == "true" || text == "yes") return true;
  if (number == 0 || text == "false" || text == "no") return false;
  table.Fail(row, fmt::format("its in_view is {:.40?}, not 0 or 1", text));
}

}  // namespace

std::optional<size_t> NameIndex::NumberOf(const std::string& name) {
  const size_t number = std::ranges::find(names_, name) - names_.begin();
  if (number == max_names_) return std::nullopt;
  if (number == names_.size()) names_.push_back(name);
  return number;
}

std::optional<RadioLogReader::Entry> RadioLogReader::Parse(const CsvTable& table,
                                                           const CsvTable::Row& row,
                                                           bool with_positions) {
  Entry entry;
  double time_s = 0;
  double rssi_dbm = 0;
  try {
    time_s = table.Number(row, "time_s");
    rssi_dbm = table.Number(row, kHeaderColumn);
    if (with_positions) {
      entry.x_m = table.Number(row, "x_m");
      entry.y_m = table.Number(row, "y_m");
    } else {
      entry.in_view = InView(table, row);
    }
    for (const char* column : {"tag", "receiver"}) {
      if (table.Text(row, column).empty()) table.Fail(row, fmt::format("it has no {}", column));
    }
  } catch (const std::runtime_error& error) {
    if (counts.malformed++ == 0) first_malformed = error.what();
    return std::nullopt;
  }
  if (!addons::IsPossibleRssi(rssi_dbm) || time_s < 0 || time_s > kMaxTimeS) {
    ++counts.impossible;
    return std::nullopt;
  }
  const std::optional<size_t> tag = tags.NumberOf(table.Text(row, "tag"));
  const std::optional<size_t> receiver = receivers.NumberOf(table.Text(row, "receiver"));
  if (!tag || !receiver) {
    table.Fail(row, fmt::format("a site may have up to {} tags and {} receivers", addons::kMaxTags,
                                addons::kMaxReceivers));
  }
  entry.reading = {.time = FromSeconds(time_s),
                   .tag = *tag,
                   .receiver = *receiver,
                   .rssi_dbm = static_cast<float>(rssi_dbm)};
  return entry;
}

std::vector<RadioLogReader::Entry> RadioLogReader::Read(const CsvTable& table,
                                                        bool with_positions) {
  for (const char* column : {"time_s", "receiver", "tag", kHeaderColumn,
                             with_positions ? "x_m" : "in_view", with_positions ? "y_m" : "tag"}) {
    // A missing column should fail once here, and not in every row.
    std::ignore = table.Column(column);
  }
  std::vector<Entry> entries;
  for (const CsvTable::Row& row : table.rows()) {
    if (const std::optional<Entry> entry = Parse(table, row, with_positions))
      entries.push_back(*entry);
  }
  if (entries.empty()) {
    throw std::runtime_error(fmt::format(
        "{} has no reading that can be used. {}", table.name(),
        first_malformed.empty() ? "Each rssi_dbm must be from -127 to -1" : first_malformed));
  }
  std::ranges::stable_sort(entries, {}, [](const Entry& entry) { return entry.reading.time; });
  const Time middle = entries[entries.size() / 2].reading.time;
  addons::ReadingFilter filter;
  std::vector<Entry> admitted;
  for (const Entry& entry : entries) {
    if (std::chrono::abs(entry.reading.time - middle) > kMaxReadingOffset) {
      ++counts.stale;
    } else if (filter.Admit(entry.reading, counts)) {
      admitted.push_back(entry);
    }
  }
  return admitted;
}

}  // namespace eyelid::lab
