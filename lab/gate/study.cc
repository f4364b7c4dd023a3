#include "lab/gate/study.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "output/report/results_json.h"
#include "output/report/web_files.h"

namespace eyelid::lab {
namespace {

constexpr int kFormatVersion = 1;

// The cells are padded, so that the table is readable in a terminal too.
std::string ToMarkdown(const Table& table) {
  std::vector<std::vector<std::string>> lines = {table.columns};
  for (const std::vector<Cell>& row : table.rows) {
    std::vector<std::string>& line = lines.emplace_back();
    for (const Cell& cell : row) line.push_back(cell.text);
  }
  std::vector<std::string> rule;
  for (size_t column = 0; column < table.columns.size(); ++column) {
    size_t width = 0;
    for (const auto& line : lines) width = std::max(width, line.at(column).size());
    for (auto& line : lines) line[column].resize(width, ' ');
    rule.emplace_back(width, '-');
  }
  lines.insert(lines.begin() + 1, rule);
  std::string text;
  for (const auto& line : lines) text += fmt::format("| {} |\n", fmt::join(line, " | "));
  return text;
}

std::string ToHtml(const Table& table) {
  std::string html = R"(<div class="table"><table><tr>)";
  for (const std::string& column : table.columns)
    html += fmt::format("<th>{}</th>", Escaped(column));
  for (const std::vector<Cell>& row : table.rows) {
    html += "</tr><tr>";
    for (const Cell& cell : row) html += fmt::format("<td>{}</td>", Escaped(cell.text));
  }
  return html + "</tr></table></div>";
}

Json SectionJson(const Section& section) {
  Json rows = Json::array();
  for (const std::vector<Cell>& row : section.table.rows) {
    Json& object = rows.emplace_back();
    for (size_t i = 0; i < row.size(); ++i) {
      const Cell& cell = row[i];
      object[section.table.columns.at(i)] = cell.value ? Json(*cell.value) : Json(cell.text);
    }
  }
  Json plots = Json::object();
  for (const Plot& plot : section.plots) {
    for (const Plot::Series& series : plot.series) {
      for (const Plot::Point& point : series.points) {
        plots[plot.name][series.name].push_back({point.x, point.y, point.low, point.high});
      }
    }
  }
  return {{"title", section.title}, {"text", section.paragraphs}, {"rows", rows}, {"plots", plots}};
}

}  // namespace

Cell::Cell(double number, int decimals, std::string_view unit)
    : text(std::isfinite(number) ? fmt::format("{:.{}f}{}", number, decimals, unit) : "-"),
      value(number) {}

std::string Escaped(std::string_view text) {
  std::string escaped;
  for (const char character : text) {
    const bool special = std::string_view("<>&\"").find(character) != std::string_view::npos;
    escaped +=
        special ? fmt::format("&#{};", static_cast<int>(character)) : std::string(1, character);
  }
  return escaped;
}

std::string ToMarkdown(const Study& study) {
  std::string text = fmt::format("# {}\n\n{}\n", study.title, study.method);
  for (const Section& section : study.sections) {
    text += fmt::format("\n## {}\n", section.title);
    for (const std::string& paragraph : section.paragraphs)
      text += fmt::format("\n{}\n", paragraph);
    if (!section.table.rows.empty()) text += '\n' + ToMarkdown(section.table);
  }
  return text;
}

std::string ToJson(const Study& study) {
  if (!study.json.empty()) return study.json;
  Json sections = Json::array();
  for (const Section& section : study.sections) sections.push_back(SectionJson(section));
  return DumpJson({{"format", kFormatVersion},
                   {"title", study.title},
                   {"method", study.method},
                   {"sections", sections}},
                  2) +
         '\n';
}

std::string ToHtml(const Study& study) {
  std::string html = fmt::format(
      R"(<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">)"
      R"(<link rel="icon" href="data:,"><title>{0}</title><style>{1}</style><body class="study"><h1>{0}</h1><p>{2}</p><main>)",
      Escaped(study.title), output::WebFiles().at("/style.css"), Escaped(study.method));
  for (const Section& section : study.sections) {
    html += fmt::format(R"(<section class="panel"><h2>{}</h2>)", Escaped(section.title));
    for (const std::string& paragraph : section.paragraphs)
      html += fmt::format("<p>{}</p>", Escaped(paragraph));
    if (!section.table.rows.empty()) html += ToHtml(section.table);
    for (const Plot& plot : section.plots) html += ToSvg(plot);
    html += "</section>\n";
  }
  return html + "</main></body></html>\n";
}

void WriteStudy(const Study& study, output::OutputFolder& folder) {
  folder.Write("report", "html", ToHtml(study));
  folder.Write("results", "json", ToJson(study));
  for (const Section& section : study.sections) {
    for (const Plot& plot : section.plots) folder.Write(plot.name, "svg", ToSvg(plot));
  }
}

}  // namespace eyelid::lab
