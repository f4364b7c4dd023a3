#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace eyelid::inline base {

// A URL as people type one, whose password may hold any character.
struct Url {
  std::string scheme;  // The scheme, in lower case.
  std::string user;
  std::string password;
  std::string host;  // The host, without the brackets of an IPv6 address.
  int port = 0;      // The port, or zero if none is given.
  std::string path_and_query;

  // Returns the scheme, host and port, for display. Some cameras take a password in the path or the
  // query, so those are left out with the login.
  [[nodiscard]] std::string Redacted() const;
  // Returns the whole URL with its login percent-encoded, for passing to libraries.
  [[nodiscard]] std::string Encoded() const;
  // Returns the "user:password@" part of Encoded(), which is empty if there is no login.
  [[nodiscard]] std::string EncodedCredentials() const;
};

bool IsUrl(std::string_view text);
// Throws std::invalid_argument. The message calls the URL `what`, and never quotes it.
Url ParseUrl(std::string_view text, std::string_view what);

// Reads a secret from `file` or, if that path is empty, from an environment variable. Returns an
// empty string if neither is given.
std::string ReadSecret(const std::filesystem::path& file, const char* variable);

// Converts a name to an id that is safe in a topic, a path or a URL. Different names get different
// ids.
std::string IdFromName(std::string_view name);
// Throws std::invalid_argument unless `name` is valid for a camera or a hub.
void ValidateName(std::string_view name, std::string_view what);
inline constexpr size_t kMaxNameLength = 100;

}  // namespace eyelid::inline base
