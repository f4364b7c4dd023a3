#pragma once

#include "addons/radio/reading.h"
#include "lab/wake/csv_table.h"

namespace eyelid::lab {

// Numbers the names of tags or receivers, in the order that they come.
class NameIndex {
 public:
  explicit NameIndex(size_t most) : most_(most) {}

  // Nothing if it is new and there is no room.
  std::optional<size_t> NumberOf(const std::string& name);
  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }

 private:
  size_t most_;
  std::vector<std::string> names_;
};

// Reads the CSV files of one site. Rows that cannot be used are counted and left out.
class RadioLogReader {
 public:
  struct Entry {
    addons::Reading reading;
    // Where the tag was, or else whether it was in view.
    double x_m = 0;
    double y_m = 0;
    bool in_view = false;
  };
  static constexpr const char* kHeaderColumn = "rssi_dbm";

  // In the order of time. Throws std::runtime_error if there is nothing to use.
  std::vector<Entry> Read(const CsvTable& sheet, bool with_positions);

  NameIndex tags{addons::kMaxTags};
  NameIndex receivers{addons::kMaxReceivers};
  addons::ReadingCounts counts;
  std::string first_malformed;  // Where it is, and what is wrong with it.

 private:
  std::optional<Entry> Parse(const CsvTable& sheet, const CsvTable::Row& row, bool with_positions);
};

}  // namespace eyelid::lab
