#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace eyelid::inline base {

// A URL as people type one, whose password may hold any character.
struct Url {
  std::string scheme;  // In lower case.
  std::string user;
  std::string password;
  std::string host;            // Without brackets.
  int port = 0;                // Zero if it is not given.
  std::string path_and_query;  // The path and the query.

  // For people. Some cameras take a password in the path or the query, so those are left out too.
  [[nodiscard]] std::string Redacted() const;
  // For libraries.
  [[nodiscard]] std::string Encoded() const;
  // The part of that which holds the user and the password.
  [[nodiscard]] std::string EncodedCredentials() const;
};

bool IsUrl(std::string_view text);
// Throws std::invalid_argument, calling it `what`, and never quoting it.
Url ParseUrl(std::string_view text, std::string_view what);

// The text in a file, or else in an environment variable. Empty if there is neither.
std::string ReadSecret(const std::filesystem::path& file, const char* variable);

// A name as it may stand in a topic, a path or a URL. Different names get different ids.
std::string IdFromName(std::string_view name);
// Throws std::invalid_argument unless it can name a camera or a hub.
void ValidateName(std::string_view name, std::string_view what);
inline constexpr size_t kMaxNameLength = 100;

}  // namespace eyelid::inline base
