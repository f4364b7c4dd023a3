#include "output/report/web_bundle.h"

#include <fmt/format.h>

#include <filesystem>
#include <set>
#include <sstream>

#include "output/report/web_files.h"

namespace eyelid::output {
namespace {

// Appends a module after those that it imports. Each becomes a function that returns its exports,
// so that its other names stay private.
void AppendModule(const std::filesystem::path& path, std::set<std::filesystem::path>& appended,
                  std::string& script) {
  constexpr std::string_view kImport = "import ";
  constexpr std::string_view kExport = "export ";
  constexpr std::string_view kAsync = "async ";
  constexpr std::string_view kFrom = "} from \"";
  if (!appended.insert(path).second) return;
  std::string body;
  std::string exports;
  bool in_import = false;
  std::istringstream lines{std::string(WebFiles().at(path.native()))};
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with(kImport)) {
      line.replace(0, kImport.size(), "const ");
      in_import = true;
    } else if (line.starts_with(kExport)) {
      line.erase(0, kExport.size());
      // The name follows "const", "class", "function" or "async function".
      const size_t name = line.find(' ', line.starts_with(kAsync) ? kAsync.size() : 0) + 1;
      exports += ' ' + line.substr(name, line.find_first_of(" (", name) - name) + ',';
    }
    if (const size_t from = line.find(kFrom); in_import && from != std::string::npos) {
      const size_t name = from + kFrom.size();
      const std::filesystem::path imported =
          (path.parent_path() / line.substr(name, line.rfind('"') - name)).lexically_normal();
      AppendModule(imported, appended, script);
      line = fmt::format("{}}} = modules[\"{}\"];", line.substr(0, from), imported.native());
      in_import = false;
    }
    body += line + '\n';
  }
  script += fmt::format("modules[\"{}\"] = (() => {{\n{}return {{{} }};\n}})();\n", path.native(),
                        body, exports);
}

std::string SvgDataUrl(std::string_view svg) {
  constexpr std::string_view kReserved = "\"#%<>\n";
  std::string url = "data:image/svg+xml,";
  for (const char character : svg) {
    url += kReserved.find(character) == std::string_view::npos
               ? std::string(1, character)
               : fmt::format("%{:02x}", static_cast<int>(character));
  }
  return url;
}

}  // namespace

std::string BundleWebApp(const std::string& entry) {
  std::string page(WebFiles().at("/index.html"));
  const auto replace = [&](std::string_view reference, const std::string& content) {
    for (size_t at = page.find(reference); at != std::string::npos;
         at = page.find(reference, at + content.size()))
      page.replace(at, reference.size(), content);
  };
  std::set<std::filesystem::path> appended;
  std::string script = "const modules = {};\n";
  AppendModule(entry, appended, script);
  replace("icon.svg", SvgDataUrl(WebFiles().at("/icon.svg")));
  replace(R"(<link rel="stylesheet" href="style.css">)",
          fmt::format("<style>{}</style>", WebFiles().at("/style.css")));
  replace(R"(<script type="module" src="hub/main.js"></script>)",
          fmt::format(R"(<script type="module">{}</script>)", script));
  return page;
}

}  // namespace eyelid::output
