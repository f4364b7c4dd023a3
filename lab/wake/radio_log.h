#pragma once

#include "addons/radio/reading.h"
#include "lab/wake/csv_table.h"

namespace eyelid::lab {

// Numbers the names of tags or receivers in order of first appearance.
class NameIndex {
 public:
  explicit NameIndex(size_t max_names) : max_names_(max_names) {}

  // Returns nothing if the name is new and the index is full.
  std::optional<size_t> NumberOf(const std::string& name);
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  size_t max_names_;
  std::vector<std::string> names_;
};

// Reads the CSV files of one site. Rows that cannot be used are counted and left out.
class RadioLogReader {
 public:
  struct Entry {
    addons::Reading reading;
    // A log gives either the tag's position or whether it was in view.
    double x_m = 0;
    double y_m = 0;
    bool in_view = false;
  };
  static constexpr const char* kHeaderColumn = "rssi_dbm";

  // Returns the entries in time order. Throws std::runtime_error if no row can be used.
  std::vector<Entry> Read(const CsvTable& table, bool with_positions);

  NameIndex tags{addons::kMaxTags};
  NameIndex receivers{addons::kMaxReceivers};
  addons::ReadingCounts counts;
  std::string first_malformed;  // The first malformed row's location and problem.

 private:
  std::optional<Entry> Parse(const CsvTable& table, const CsvTable::Row& row, bool with_positions);
};

}  // namespace eyelid::lab
