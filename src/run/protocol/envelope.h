#pragma once

// Converts a message's fields to bytes and back. One list of the fields, with their ranges, serves
// both FieldWriter and FieldReader. This header is heavy: include it from .cc files only.

#include <cstring>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "base/time.h"
#include "vision/types/thumbnail.h"

namespace eyelid::run {

// A message's JSON fields, and the binary attachments that they point into.
struct Envelope {
  nlohmann::json fields;
  std::string_view attachments;
};

std::string SerialiseEnvelope(const Envelope& envelope);
// Throws std::runtime_error. The attachments are a part of `bytes`.
Envelope ParseEnvelope(std::string_view bytes);

class FieldWriter {
 public:
  FieldWriter(nlohmann::json& json, std::string& attachments)
      : json_(json), attachments_(attachments) {}

  template <typename T>
  void Number(const char* key, T value, T /*min*/, T /*max*/) {
    json_[key] = value;
  }
  void Flag(const char* key, bool value) { json_[key] = value; }
  void Text(const char* key, const std::string& text, size_t max_length) {
    json_[key] = text.substr(0, max_length);
  }
  template <typename Container>
  void Bytes(const char* key, const Container& values) {
    const size_t size = values.size() * sizeof(values[0]);
    json_[key] = {attachments_.size(), size};
    attachments_.append(reinterpret_cast<const char*>(values.data()), size);
  }
  template <typename T>
  void Part(const char* key, T& part) {
    Write(json_[key], part);
  }
  template <typename T>
  void Part(const char* key, std::optional<T>& part) {
    if (part) Part(key, *part);
  }
  template <typename T>
  void List(const char* key, std::vector<T>& parts, size_t /*max*/) {
    nlohmann::json& list = json_[key] = nlohmann::json::array();
    for (T& part : parts) Write(list.emplace_back(), part);
  }
  template <typename T>
  void ListIfAny(const char* key, std::vector<T>& parts, size_t max) {
    if (!parts.empty()) List(key, parts, max);
  }
  void Require(bool /*holds*/, const char* /*key*/) const {}

 private:
  template <typename T>
  void Write(nlohmann::json& json, T& part) {
    FieldWriter writer(json, attachments_);
    Fields(writer, part);
  }

  nlohmann::json& json_;
  std::string& attachments_;
};

class FieldReader {
 public:
  // `unread` starts at the attachments' size and limits the total that is copied, so that
  // overlapping fields cannot multiply the memory used.
  FieldReader(const nlohmann::json& json, std::string_view attachments, size_t& unread)
      : json_(json), attachments_(attachments), unread_(unread) {}

  template <typename T>
  void Number(const char* key, T& value, T min, T max) {
    const nlohmann::json& field = At(key);
    Require(std::is_floating_point_v<T> ? field.is_number() : field.is_number_integer(), key);
    const auto number = field.get<double>();
    Require(number >= static_cast<double>(min) && number <= static_cast<double>(max), key);
    value = field.get<T>();
  }
  void Flag(const char* key, bool& value) {
    Require(At(key).is_boolean(), key);
    value = At(key).get<bool>();
  }
  void Text(const char* key, std::string& text, size_t max_length) {
    Require(At(key).is_string(), key);
    text = At(key).get<std::string>();
    // The writer replaces each byte that is not UTF-8 with a three-byte character.
    Require(text.size() <= 3 * max_length, key);
  }
  template <typename Container>
  void Bytes(const char* key, Container& values) {
    const nlohmann::json& place = At(key);
    Require(place.is_array() && place.size() == 2 && place[0].is_number_unsigned() &&
                place[1].is_number_unsigned(),
            key);
    const auto start = place[0].get<size_t>();
    const auto size = place[1].get<size_t>();
    Require(size <= unread_ && start <= attachments_.size() - size && size % sizeof(values[0]) == 0,
            key);
    unread_ -= size;
    values.resize(size / sizeof(values[0]));
    if (size > 0) std::memcpy(values.data(), attachments_.data() + start, size);
  }
  template <typename T>
  void Part(const char* key, T& part) {
    Read(At(key), part);
  }
  template <typename T>
  void Part(const char* key, std::optional<T>& part) {
    if (json_.contains(key)) Part(key, part.emplace());
  }
  template <typename T>
  void List(const char* key, std::vector<T>& parts, size_t max) {
    Require(At(key).is_array() && At(key).size() <= max, key);
    for (const nlohmann::json& item : At(key)) Read(item, parts.emplace_back());
  }
  template <typename T>
  void ListIfAny(const char* key, std::vector<T>& parts, size_t max) {
    if (json_.contains(key)) List(key, parts, max);
  }
  static void Require(bool holds, const char* key) {
    if (!holds) throw std::runtime_error(std::string("its ") + key + " is missing or out of range");
  }

 private:
  [[nodiscard]] const nlohmann::json& At(const char* key) const {
    Require(json_.contains(key), key);
    return json_[key];
  }
  template <typename T>
  void Read(const nlohmann::json& json, T& part) {
    FieldReader reader(json, attachments_, unread_);
    Fields(reader, part);
  }

  const nlohmann::json& json_;
  std::string_view attachments_;
  size_t& unread_;
};

}  // namespace eyelid::run
