#pragma once

#include <fmt/format.h>

#include <string>

namespace eyelid::lab {

// Prints figures beside their targets, as rows of a table.
class TargetTable {
 public:
  // The arguments are the headings of the first two columns, which BeginRows() fills.
  explicit TargetTable(const char* first, const char* second) {
    fmt::print("| {} | {} | Measure | Figure | Target |\n|---|---|---|---|---|\n", first, second);
  }

  void BeginRows(const std::string& first, const std::string& second) {
    row_ = fmt::format("| {} | {} |", first, second);
  }
  void Check(const std::string& measure, double figure, double min_value, double max_value) {
    const bool met = figure >= min_value && figure <= max_value;
    all_met_ = all_met_ && met;
    fmt::print("{} {} | {:.4g} | {:.3g} to {:.3g}{} |\n", row_, measure, figure, min_value,
               max_value, met ? "" : ": FALLS SHORT");
  }
  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  std::string row_;
  bool all_met_ = true;
};

}  // namespace eyelid::lab
