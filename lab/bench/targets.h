#pragma once

#include <fmt/format.h>

#include <string>

namespace eyelid::lab {

// Prints figures beside their targets, as rows of a table.
class TargetTable {
 public:
  // The columns that come before the figure and its target.
  explicit TargetTable(const char* first, const char* second) {
    fmt::print("| {} | {} | Measure | Figure | Target |\n|---|---|---|---|---|\n", first, second);
  }

  void BeginRows(const std::string& first, const std::string& second) {
    row_ = fmt::format("| {} | {} |", first, second);
  }
  void Check(const std::string& measure, double figure, double least, double most) {
    const bool met = figure >= least && figure <= most;
    all_met_ = all_met_ && met;
    fmt::print("{} {} | {:.4g} | {:.3g} to {:.3g}{} |\n", row_, measure, figure, least, most,
               met ? "" : ": FALLS SHORT");
  }
  [[nodiscard]] bool all_met() const { return all_met_; }

 private:
  std::string row_;
  bool all_met_ = true;
};

}  // namespace eyelid::lab
