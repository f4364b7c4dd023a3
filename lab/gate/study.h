#pragma once

#include <optional>
#include <string>
#include <vector>

#include "output/report/output_folder.h"

namespace eyelid::lab {

// The results of an evaluation, as tables and plots.

struct Cell {
  Cell(std::string words) : text(std::move(words)) {}
  Cell(const char* words) : text(words) {}
  // A value that is not a number shows as a dash.
  Cell(double number, int decimals, std::string_view unit = "");

  std::string text;
  std::optional<double> value;  // The unrounded number, for the JSON.
};

struct Table {
  std::vector<std::string> columns;
  std::vector<std::vector<Cell>> rows;
};

struct Plot {
  struct Point {
    double x = 0;
    double y = 0;
    double low = y;  // The range over the draws, from `low` to `high`.
    double high = y;
  };
  struct Series {
    std::string name;
    std::vector<Point> points;
  };

  std::string name;  // The name of its file, without the extension.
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
  std::string json;  // If set, ToJson() returns this in place of the sections.
};

// Escapes text for HTML and SVG.
std::string Escaped(std::string_view text);

std::string ToSvg(const Plot& plot);
std::string ToMarkdown(const Study& study);  // Markdown leaves out the plots.
std::string ToJson(const Study& study);
std::string ToHtml(const Study& study);

// Writes the HTML report, the JSON and an SVG file for each plot.
void WriteStudy(const Study& study, output::OutputFolder& folder);

}  // namespace eyelid::lab
