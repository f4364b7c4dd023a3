#pragma once

#include "radio/reading.h"
#include "wakelab/sheet.h"

namespace eyelid {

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
    Reading reading;
    // Where the tag was, or else whether it was in view.
    double x_m = 0;
    double y_m = 0;
    bool in_view = false;
  };
  static constexpr const char* kLandmark = "rssi_dbm";

  // In the order of time. Throws std::runtime_error if there is nothing to use.
  std::vector<Entry> Read(const Sheet& sheet, bool with_positions);

  NameIndex tags{kMostTags};
  NameIndex receivers{kMostReceivers};
  ReadingCounts counts;
  std::string first_malformed;  // Where it is, and what is wrong with it.

 private:
  std::optional<Entry> Parse(const Sheet& sheet, const Sheet::Row& row, bool with_positions);
};

}  // namespace eyelid
