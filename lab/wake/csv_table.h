#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::lab {

// A table in CSV, as spreadsheets save it: parted by commas, semicolons or tabs, with any line
// ends, and with titles above its header. Every cell is trimmed and in lower case.
class CsvTable {
 public:
  struct Row {
    size_t line = 0;
    std::vector<std::string> cells;  // As many as the header has, or none if they do not match it.
  };

  // The header is the first line with a column called `landmark`. All here throw
  // std::runtime_error, naming the file and what to fix.
  CsvTable(std::string_view text, std::string name, std::string_view landmark);
  static CsvTable Read(const std::filesystem::path& path, std::string_view landmark);

  [[nodiscard]] bool Has(std::string_view column) const;
  [[nodiscard]] size_t Column(std::string_view column) const;
  [[nodiscard]] const std::string& Text(const Row& row, std::string_view column) const;
  [[nodiscard]] double Number(const Row& row, std::string_view column) const;
  [[noreturn]] void Fail(const Row& row, const std::string& problem) const;

  // Without the empty ones.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void FindHeader(std::string_view line, std::string_view landmark);
  void AddRow(std::string_view line, size_t number);

  std::string name_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace eyelid::lab
