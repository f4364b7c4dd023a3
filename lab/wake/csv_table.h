#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace eyelid::lab {

// A CSV table as spreadsheets save it: separated by commas, semicolons or tabs, with any line
// endings, and perhaps with titles above its header. Every cell is trimmed and in lower case.
class CsvTable {
 public:
  struct Row {
    size_t line = 0;
    std::vector<std::string> cells;  // One for each column, or none if the row has too many.
  };

  // The header is the first line with a column called `header_column`. On bad input, the
  // constructor and the methods throw std::runtime_error, naming the file and what to fix.
  CsvTable(std::string_view text, std::string name, std::string_view header_column);
  static CsvTable Read(const std::filesystem::path& path, std::string_view header_column);

  [[nodiscard]] bool Has(std::string_view column) const;
  [[nodiscard]] size_t Column(std::string_view column) const;
  [[nodiscard]] const std::string& Text(const Row& row, std::string_view column) const;
  [[nodiscard]] double Number(const Row& row, std::string_view column) const;
  [[noreturn]] void Fail(const Row& row, const std::string& problem) const;

  // Empty rows are left out.
  [[nodiscard]] const std::vector<Row>& rows() const { return rows_; }
  [[nodiscard]] const std::string& name() const { return name_; }

 private:
  void FindHeader(std::string_view line, std::string_view header_column);
  void AddRow(std::string_view line, size_t number);

  std::string name_;
  char separator_ = ',';
  std::vector<std::string> header_;
  std::vector<Row> rows_;
};

}  // namespace eyelid::lab
