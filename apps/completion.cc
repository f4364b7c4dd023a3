#include "apps/completion.h"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <span>

namespace eyelid::cli {
namespace {

// Maps the words typed so far, such as "eyelid/eval" or "eyelid/scan/--gate", to the words that may
// come next.
using Choices = std::map<std::string, std::vector<std::string>>;

void ListChoices(const CLI::App& command, const std::string& path, Choices& choices) {
  for (const CLI::Option* option : command.get_options()) {
    for (const std::string& name : option->get_lnames()) {
      choices[path].push_back("--" + name);
      // An option with fixed choices lists them in its type name, as in "{learned,motion,off}".
      const std::string type = option->get_type_name();
      if (const size_t open = type.find('{'); open != std::string::npos)
        choices[fmt::format("{}/--{}", path, name)] =
            CLI::detail::split(type.substr(open + 1, type.find('}') - open - 1), ',');
    }
  }
  for (const CLI::App* subcommand : command.get_subcommands({})) {
    choices[path].push_back(subcommand->get_name());
    ListChoices(*subcommand, path + '/' + subcommand->get_name(), choices);
  }
}

// Bash and zsh share these functions, and differ only in how they offer the words.
constexpr std::string_view kFindWords = R"sh({0}_words() {{
  case $1 in
{1}    *) return 1 ;;
  esac
}}
{0}_offers() {{
  local current=$1 place={2} last= word
  shift
  for word; do
    [[ $word != -* ]] && {0}_words "$place/$word" >/dev/null && place=$place/$word
    last=$word
  done
  [[ $last == -* ]] && {0}_words "$place/$last" && return
  for word in $({0}_words "$place"); do
    if [[ $current == -* || $word != -* ]]; then echo "$word"; fi
  done
}}
)sh";

constexpr std::string_view kBash = R"sh({0}() {{
  mapfile -t COMPREPLY < <(compgen -W "$({0}_offers "$2" "${{COMP_WORDS[@]:1:COMP_CWORD-1}}")" -- "$2")
}}
complete -o default -F {0} {1}
)sh";

constexpr std::string_view kZsh = R"sh({0}() {{
  compadd -- $({0}_offers "${{words[CURRENT]}}" "${{(@)words[2,CURRENT-1]}}") || _files
}}
if [[ ${{funcstack[1]}} == _{1} ]]; then {0}; else compdef {0} {1}; fi
)sh";

constexpr std::string_view kFishPathTest = R"sh(function {0}_at
  set -l place {1}
  for word in (commandline -opc)[2..]
    contains -- $place/$word {2}; and set place $place/$word
  end
  test $place = $argv[1]
end
)sh";

std::string FishScript(const std::string& function, const std::string& program,
                       const Choices& choices) {
  std::vector<std::string> commands;
  std::string script;
  for (const auto& [path, words] : choices) {
    const size_t option = path.find("/--");
    if (option == std::string::npos) commands.push_back(path);
    std::string line =
        fmt::format("complete -c {} -n '{}_at {}'", program, function, path.substr(0, option));
    if (option != std::string::npos) line += " -x -l " + path.substr(option + 3);
    for (const std::string& word : words)
      script += fmt::format("{} {}\n", line,
                            word.starts_with("--") ? "-l " + word.substr(2) : "-a " + word);
  }
  return fmt::format(kFishPathTest, function, program, fmt::join(commands, " ")) + script;
}

}  // namespace

std::string CompletionScript(const CLI::App& app, const std::string& shell) {
  const std::string& program = app.get_name();
  Choices choices;
  ListChoices(app, program, choices);
  std::string function = "_complete_" + program;
  std::ranges::replace(function, '-', '_');
  if (shell == "fish") return FishScript(function, program, choices);
  std::string cases;
  for (const auto& [path, words] : choices)
    cases += fmt::format("    {}) echo '{}' ;;\n", path, fmt::join(words, " "));
  const std::string common = fmt::format(kFindWords, function, cases, program);
  return shell == "bash" ? common + fmt::format(kBash, function, program)
                         : fmt::format("#compdef {}\n{}{}", program, common,
                                       fmt::format(kZsh, function, program));
}

}  // namespace eyelid::cli
