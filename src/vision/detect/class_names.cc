#include "vision/detect/class_names.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <nlohmann/json.hpp>
#include <optional>
#include <ranges>
#include <stdexcept>

#include "base/files.h"

namespace eyelid::vision {
namespace {

// These limits are several times the class count and file size of the largest open-vocabulary sets.
constexpr size_t kMaxNames = 100'000;
constexpr uintmax_t kMaxModelFileBytes = 4 << 20;

constexpr std::string_view kCoco =
    "person,bicycle,car,motorcycle,airplane,bus,train,truck,boat,traffic light,fire hydrant,"
    "stop sign,parking meter,bench,bird,cat,dog,horse,sheep,cow,elephant,bear,zebra,giraffe,"
    "backpack,umbrella,handbag,tie,suitcase,frisbee,skis,snowboard,sports ball,kite,baseball bat,"
    "baseball glove,skateboard,surfboard,tennis racket,bottle,wine glass,cup,fork,knife,spoon,bowl,"
    "banana,apple,sandwich,orange,broccoli,carrot,hot dog,pizza,donut,cake,chair,couch,"
    "potted plant,bed,dining table,toilet,tv,laptop,mouse,remote,keyboard,cell phone,microwave,"
    "oven,toaster,sink,refrigerator,book,clock,vase,scissors,teddy bear,hair drier,toothbrush";
constexpr std::array kUnusedCocoIds = {0, 12, 26, 29, 30, 45, 66, 68, 69, 71, 83};

std::string_view TrimName(std::string_view text) {
  constexpr std::string_view kAround = " \t\r\"',;";
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kAround)));
  return text.substr(0, text.find_last_not_of(kAround) + 1);
}

// Takes the number from the start of the text, if it has one.
std::optional<size_t> TakeNumber(std::string_view& text) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc()) return std::nullopt;
  text.remove_prefix(end - text.data());
  return number;
}

void SetClassName(size_t number, std::string_view name, ClassNames& names) {
  if (number >= kMaxNames)
    throw std::runtime_error(fmt::format("classes must be numbered under {}", kMaxNames));
  names.resize(std::max(names.size(), number + 1));
  if (!names[number].empty())
    throw std::runtime_error(fmt::format("class {} is named twice", number));
  if (name != "N/A" && name != "n/a") names[number] = name;
}

ClassNames SplitNames(std::string_view text) {
  ClassNames names;
  for (const auto name : std::views::split(text, ','))
    SetClassName(names.size(), TrimName({name.begin(), name.end()}), names);
  return names;
}

ClassNames NamesInJson(std::string_view text) try {
  const auto root = nlohmann::json::parse(text);
  const nlohmann::json& list = root.contains("id2label") ? root["id2label"] : root;
  ClassNames names;
  for (const auto& [key, name] : list.items()) {
    std::string_view rest = key;
    const std::optional<size_t> number = TakeNumber(rest);
    if (!number || !rest.empty() || !name.is_string())
      throw std::runtime_error(
          "as JSON it must be a list of names, or have them by number, as in \"id2label\"");
    SetClassName(*number, name.get<std::string>(), names);
  }
  return names;
} catch (const nlohmann::json::exception& error) {
  throw std::runtime_error(error.what());
}

// Adds a numbered line, such as "3 dog", "3: dog" or "3,dog". Returns false for any other line.
bool AddNumberedLine(std::string_view line, ClassNames& names) {
  const std::optional<size_t> number = TakeNumber(line);
  if (!number || line.find_first_of(" \t:,;\"") != 0) return false;
  SetClassName(*number, TrimName(line.substr(line.starts_with(':') ? 1 : 0)), names);
  return true;
}

}  // namespace

ClassNames ParseNames(std::string_view text) {
  constexpr std::string_view kByteOrderMark = "\ufeff";
  if (text.starts_with(kByteOrderMark)) text.remove_prefix(kByteOrderMark.size());
  if (text.find('\0') != std::string_view::npos)
    throw std::runtime_error("it must be text in UTF-8");
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first != std::string_view::npos && first == text.find_first_of("[{"))
    return NamesInJson(text);
  ClassNames numbered;
  ClassNames plain;
  size_t first_plain = 0;
  for (size_t number = 1; !text.empty(); ++number) {
    const size_t end = std::min(text.find_first_of("\r\n"), text.size());
    const std::string_view line = TrimName(text.substr(0, end));
    text.remove_prefix(std::min(text.size(), end + (text.substr(end).starts_with("\r\n") ? 2 : 1)));
    if (line.empty() || line.starts_with('#') || AddNumberedLine(line, numbered)) continue;
    if (plain.empty()) first_plain = number;
    SetClassName(plain.size(), line, plain);
  }
  if (!numbered.empty() && !plain.empty())
    throw std::runtime_error(fmt::format("line {} has no number, and others have", first_plain));
  if (plain.size() == 1) return SplitNames(plain[0]);
  return numbered.empty() ? plain : numbered;
}

ClassNames ParsePythonNames(std::string_view text) {
  ClassNames names;
  for (size_t next = 0; !text.empty();) {
    if (const std::optional<size_t> number = TakeNumber(text)) {
      next = *number;
      continue;
    }
    const char mark = text[0];
    text.remove_prefix(1);
    if (mark != '\'' && mark != '"') continue;
    const std::string_view name = text.substr(0, text.find(mark));
    text.remove_prefix(std::min(text.size(), name.size() + 1));
    if (!text.starts_with(':')) SetClassName(next++, name, names);
  }
  return names;
}

ClassNames NamesFrom(const std::string& option) try {
  std::error_code absent;
  const bool file =
      (std::filesystem::exists(option, absent) && !std::filesystem::is_directory(option, absent)) ||
      (option.find(',') == std::string::npos && option.find_first_of("./") != std::string::npos);
  const ClassNames names = file ? ParseNames(ReadModelFile(option)) : SplitNames(option);
  if (names.empty()) throw std::runtime_error("it holds no name");
  return !file && option == "coco" ? CocoNames() : names;
} catch (const std::runtime_error& error) {
  throw std::runtime_error(fmt::format("cannot use --labels {}: {}", option, error.what()));
}

ClassNames CocoNames() { return SplitNames(kCoco); }

ClassNames CocoNamesById() {
  ClassNames names = CocoNames();
  for (const int id : kUnusedCocoIds) names.insert(names.begin() + id, "");
  return names;
}

std::string ReadModelFile(const std::filesystem::path& file) {
  return ReadFile(file, kMaxModelFileBytes);
}

}  // namespace eyelid::vision
