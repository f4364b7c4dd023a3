#pragma once

// Converts between tuples of fields and SQLite's columns. Include it from .cc files only.

#include <cmath>
#include <tuple>
#include <type_traits>

#include "storage/events/record_bytes.h"

namespace eyelid::storage {

template <typename Value>
concept Optional = requires(Value value) { value.has_value(); };

// Calls `take` with a field as SQLite holds it: null, a whole number, a real number, text, or
// bytes, which it gets as a std::string_view.
template <typename Field, typename Take>
void ToColumn(const Field& field, const Take& take) {
  if constexpr (std::is_null_pointer_v<Field> || std::is_convertible_v<Field, std::string_view>) {
    take(field);
  } else if constexpr (std::is_same_v<Field, Time>) {
    take(int64_t{field.count()});
  } else if constexpr (std::is_floating_point_v<Field>) {
    // SQLite reads NaN back as zero, and drops the sign of a zero.
    take(std::isnan(field) ? 0.0 : field + 0.0);
  } else if constexpr (std::is_scalar_v<Field>) {
    take(static_cast<int64_t>(field));
  } else if constexpr (Optional<Field>) {
    field ? ToColumn(*field, take) : take(nullptr);
  } else {
    field.empty() ? take(nullptr) : take(std::string_view(ToBytes(field)));
  }
}

template <typename Field>
void FromColumn(const SQLite::Column& column, Field& field) {
  if constexpr (std::is_same_v<Field, std::string>) {
    field = column.getString();
  } else if constexpr (std::is_same_v<Field, Time>) {
    field = Time(column.getInt64());
  } else if constexpr (std::is_floating_point_v<Field>) {
    field = static_cast<Field>(column.getDouble());
  } else if constexpr (std::is_scalar_v<Field>) {
    field = static_cast<Field>(column.getInt64());
  } else if constexpr (Optional<Field>) {
    if (!column.isNull()) FromColumn(column, field.emplace());
  } else {
    if (!column.isNull()) FromBytes(column.getString(), field);
  }
}

// Calls ToColumn() for each field of a tuple.
template <typename Fields, typename Take>
void ToColumns(const Fields& fields, const Take& take) {
  std::apply([&](const auto&... field) { (ToColumn(field, take), ...); }, fields);
}

// Binds the fields of a tuple to a statement's parameters, in order.
template <typename Fields>
void BindColumns(const Fields& fields, SQLite::Statement& statement) {
  int index = 0;
  ToColumns(fields, [&]<typename Value>(const Value& value) {
    if constexpr (std::is_null_pointer_v<Value>) {
      statement.bind(++index);
    } else if constexpr (std::is_same_v<Value, std::string_view>) {
      statement.bind(++index, value.data(), static_cast<int>(value.size()));
    } else {
      statement.bind(++index, value);
    }
  });
}

template <typename... Fields>
void Execute(SQLite::Database& database, const std::string& sql, const Fields&... fields) {
  SQLite::Statement statement(database, sql);
  BindColumns(std::tie(fields...), statement);
  statement.exec();
}

// Reads a row's last columns into a tuple of references to empty fields.
template <typename Fields>
void ReadLastColumns(const SQLite::Statement& row, const Fields& fields) {
  int index = row.getColumnCount() - static_cast<int>(std::tuple_size_v<Fields>);
  std::apply([&](auto&... field) { (FromColumn(row.getColumn(index++), field), ...); }, fields);
}

// A checksum of tuples, which is the same before they are stored and after they are read.
class ColumnChecksum {
 public:
  template <typename Fields>
  void Add(const Fields& fields) {
    bytes_.clear();
    ToColumns(fields, [&]<typename Value>(const Value& value) {
      if constexpr (std::is_arithmetic_v<Value>) {
        bytes_.append(reinterpret_cast<const char*>(&value), sizeof(value));
      } else if constexpr (std::is_same_v<Value, std::string_view>) {
        // A CRC of bytes that end in their own CRC does not depend on them, so that end is left
        // out.
        bytes_ += value.substr(0, value.size() - sizeof(uint32_t));
      } else if constexpr (!std::is_null_pointer_v<Value>) {
        bytes_ += value;
      }
      bytes_ += ',';
    });
    value_ = Crc32(bytes_, value_);
  }
  [[nodiscard]] uint32_t value() const { return value_; }

 private:
  std::string bytes_;
  uint32_t value_ = 0;
};

}  // namespace eyelid::storage
