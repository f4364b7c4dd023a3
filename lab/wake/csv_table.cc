#include "lab/wake/csv_table.h"

#include <fmt/format.h>

#include <algorithm>
#include <boost/token_functions.hpp>
#include <stdexcept>

#include "addons/radio/reading.h"
#include "base/files.h"

namespace eyelid::lab {
namespace {

// This is twice the size of a million rows of readings, the most that a spreadsheet holds.
constexpr uintmax_t kMaxTableBytes = 100 << 20;
constexpr size_t kMaxTitleLines = 100;

std::vector<std::string> Split(std::string_view line, char separator) {
  boost::escaped_list_separator<char> splitter("", std::string(1, separator), "\"");
  std::vector<std::string> cells;
  std::string cell;
  for (const char* next = line.begin(); splitter(next, line.end(), cell);)
    cells.push_back(addons::TrimAndLower(cell));
  return cells;
}

// A line break within quotes belongs to a cell.
std::string_view TakeLine(std::string_view& text, char separator) {
  size_t end = 0;
  for (; end < text.size() && text[end] != '\r' && text[end] != '\n'; ++end) {
    if (text[end] != '"' || (end > 0 && text[end - 1] != separator && text[end - 1] != '"'))
      continue;
    const size_t closing = text.find('"', end + 1);
    if (closing != std::string_view::npos) end = closing;
  }
  const std::string_view line = text.substr(0, end);
  text.remove_prefix(text.substr(end).starts_with("\r\n") ? end + 2
                                                          : std::min(end + 1, text.size()));
  return line;
}

}  // namespace

CsvTable::CsvTable(std::string_view text, std::string name, std::string_view header_column)
    : name_(std::move(name)) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  size_t number = 1;
  for (; header_.empty(); ++number) {
    if (text.empty() || number > kMaxTitleLines) {
      throw std::runtime_error(
          fmt::format("{} has no column called {}. It must be CSV in UTF-8, with a header", name_,
                      header_column));
    }
    FindHeader(TakeLine(text, separator_), header_column);
  }
  for (; !text.empty(); ++number) AddRow(TakeLine(text, separator_), number);
}

CsvTable CsvTable::Read(const std::filesystem::path& path, std::string_view header_column) {
  std::error_code unreadable;
  if (file_size(path, unreadable) > kMaxTableBytes && !unreadable) {
    throw std::runtime_error(
        fmt::format("{} is over {} MB: divide it", path.string(), kMaxTableBytes >> 20));
  }
  return {ReadFile(path), path.string(), header_column};
}

void CsvTable::FindHeader(std::string_view line, std::string_view header_column) {
  for (const char separator : {',', ';', '\t'}) {
    std::vector<std::string> cells = Split(line, separator);
    if (std::ranges::find(cells, header_column) == cells.end()) continue;
    separator_ = separator;
    header_ = std::move(cells);
    return;
  }
}

void CsvTable::AddRow(std::string_view line, size_t number) {
  std::vector<std::string> cells = Split(line, separator_);
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  if (cells.empty()) return;
  cells.resize(cells.size() > header_.size() ? 0 : header_.size());
  // Concatenated files repeat the header.
  if (cells != header_) rows_.push_back({.line = number, .cells = std::move(cells)});
}

bool CsvTable::Has(std::string_view column) const {
  return std::ranges::find(header_, column) != header_.end();
}

size_t CsvTable::Column(std::string_view column) const {
  if (const auto count = std::ranges::count(header_, column); count != 1) {
    throw std::runtime_error(fmt::format("{} has {} called {}", name_,
                                         count == 0 ? "no column" : "several columns", column));
  }
  return std::ranges::find(header_, column) - header_.begin();
}

const std::string& CsvTable::Text(const Row& row, std::string_view column) const {
  if (row.cells.empty()) Fail(row, "it has more cells than the header");
  return row.cells[Column(column)];
}

double CsvTable::Number(const Row& row, std::string_view column) const {
  const std::optional<double> number = addons::ParseNumber(Text(row, column));
  if (!number) Fail(row, fmt::format("its {} is {:.40?}, not a number", column, Text(row, column)));
  return *number;
}

void CsvTable::Fail(const Row& row, const std::string& problem) const {
  throw std::runtime_error(fmt::format("{}, line {}: {}", name_, row.line, problem));
}

}  // namespace eyelid::lab
