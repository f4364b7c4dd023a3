#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/report/output_folder.h"

namespace eyelid::lab {

// What an evaluation found, as tables and plots.

struct Cell {
  Cell(std::string words) : text(std::move(words)) {}
  Cell(const char* words) : text(words) {}
  // A value that is not a number shows as a dash.
  Cell(double number, int decimals, std::string_view unit = "");

  std::string text;
  std::optional<double> value;  // For scripts.
};

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

struct Plot {
  struct Point {
    double x = 0;
    double y = 0;
    double low = y;  // The spread over draws.
    double high = y;
  };
  struct Series {
    std::string name;
    std::vector<Point> points;
  };

  std::string name;  // Of its file.
  std::string x_label;
  std::string y_label;
  bool log_x = false;
  std::vector<Series> series;
};

struct Section {
  std::string title;
  std::vector<std::string> paragraphs;
  Table table;
  std::vector<Plot> plots;
};

struct Study {
  std::string title;
  std::string method;
  std::vector<Section> sections;
  std::string json;  // For scripts, if the sections are not the form that they are promised.
};

// For HTML and SVG.
std::string Escaped(std::string_view text);

std::string ToSvg(const Plot& plot);
std::string ToMarkdown(const Study& study);  // Without the plots.
std::string ToJson(const Study& study);
std::string ToHtml(const Study& study);

// The page, the JSON and each plot.
void WriteStudy(const Study& study, output::OutputFolder& folder);

}  // namespace eyelid::lab
