#include "base/url.h"

#include <fmt/format.h>
#include <zlib.h>

#include <algorithm>
#include <cctype>
#include <charconv>
#include <stdexcept>

#include "base/environment.h"
#include "base/files.h"
#include "base/secrets.h"

namespace eyelid::inline base {
namespace {

constexpr size_t kNoPosition = std::string_view::npos;
constexpr std::string_view kDigits = "0123456789";
constexpr int kMaxPort = 65535;

bool IsAlphanumericOr(char character, std::string_view punctuation) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 ||
         punctuation.find(character) != kNoPosition;
}

bool IsMadeOf(std::string_view text, std::string_view punctuation) {
  return std::ranges::all_of(
      text, [&](char character) { return IsAlphanumericOr(character, punctuation); });
}

// Text that is not valid percent-encoding is taken literally, percent signs included.
std::string DecodedIfEncoded(std::string_view text) {
  if (!IsMadeOf(text, "%-._~!$&'()*+,;=:")) return std::string(text);
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = text[i];
    if (byte == '%') {
      const std::string_view hex = text.substr(i + 1, 2);
      if (std::from_chars(hex.begin(), hex.end(), byte, 16).ptr - hex.begin() != 2)
        return std::string(text);
      i += 2;
    }
    decoded += static_cast<char>(byte);
  }
  return decoded;
}

std::string PercentEncoded(std::string_view text) {
  std::string encoded;
  for (const char character : text) {
    encoded += IsAlphanumericOr(character, "-._~")
                   ? std::string(1, character)
                   : fmt::format("%{:02X}", static_cast<uint8_t>(character));
  }
  return encoded;
}

// Returns whether the text begins with a host and not a login, as in "10.0.0.2:554/a@b", where the
// @ belongs to the path.
bool BeginsWithHost(std::string_view text) {
  const std::string_view first = text.substr(0, text.find_first_of("/?"));
  const size_t colon = first.find(':');
  if (first.find('@') != kNoPosition) return false;
  return colon == kNoPosition ||
         (first.find('.') < colon && first.find_first_not_of(kDigits, colon + 1) == kNoPosition);
}

std::string Authority(const Url& url) {
  const std::string host = url.host.find(':') == kNoPosition ? url.host : "[" + url.host + "]";
  return url.port == 0 ? host : fmt::format("{}:{}", host, url.port);
}

}  // namespace

std::string Url::Redacted() const { return scheme + "://" + Authority(*this); }

std::string Url::EncodedCredentials() const {
  return user.empty() && password.empty()
             ? ""
             : PercentEncoded(user) + ":" + PercentEncoded(password) + "@";
}

std::string Url::Encoded() const {
  return scheme + "://" + EncodedCredentials() + Authority(*this) + path_and_query;
}

bool IsUrl(std::string_view text) {
  const size_t mark = text.find("://");
  return mark != kNoPosition && mark > 0 && IsMadeOf(text.substr(0, mark), "+");
}

Url ParseUrl(std::string_view text, std::string_view what) {
  const auto require = [&](bool condition, std::string_view rule) {
    if (!condition) throw std::invalid_argument(fmt::format("{} must {}", what, rule));
  };
  require(IsUrl(text), "be a URL, as in scheme://user:password@host:port/path");
  Url url;
  for (const unsigned char letter : text.substr(0, text.find(':')))
    url.scheme += static_cast<char>(std::tolower(letter));
  text.remove_prefix(url.scheme.size() + 3);
  if (const size_t at = text.rfind('@'); at != kNoPosition && !BeginsWithHost(text)) {
    const size_t colon = std::min(text.find(':'), at);
    url.user = DecodedIfEncoded(text.substr(0, colon));
    if (colon < at) url.password = DecodedIfEncoded(text.substr(colon + 1, at - colon - 1));
    // Text such as "cam:554/password=a@b" is rejected, since the end of its password would be shown
    // as the host.
    const size_t after_digits = url.password.find_first_not_of(kDigits);
    require(after_digits == 0 || text.find_first_of("/?") != colon + 1 + after_digits ||
                after_digits == kNoPosition || url.password.find('=') == kNoPosition,
            "have %40 for an @ in its path, or a password that is percent-encoded");
    text.remove_prefix(at + 1);
  }
  std::string_view host = text.substr(0, text.find_first_of("/?"));
  url.path_and_query = text.substr(host.size());
  if (const size_t colon = host.rfind(':'); colon != kNoPosition && !host.ends_with(']')) {
    const std::string_view port = host.substr(colon + 1);
    require(std::from_chars(port.begin(), port.end(), url.port).ptr == port.end() && url.port > 0 &&
                url.port <= kMaxPort,
            "have a port from 1 to 65535, or none");
    host = host.substr(0, colon);
  }
  const bool bracketed = host.starts_with('[') && host.ends_with(']');
  url.host = bracketed ? host.substr(1, host.size() - 2) : host;
  require(!url.host.empty() && IsMadeOf(url.host, bracketed ? ":.%" : "-._"),
          "name a host, in ASCII");
  return url;
}

std::string ReadSecret(const std::filesystem::path& file, const char* variable) {
  constexpr uintmax_t kMaxSecretBytes = 4096;
  constexpr std::string_view kByteOrderMark = "\xef\xbb\xbf";
  if (file.empty()) return Environment(variable);
  std::error_code unreadable;
  const bool too_long =
      std::filesystem::file_size(file, unreadable) > kMaxSecretBytes && !unreadable;
  std::string secret = too_long ? "" : ReadFile(file);
  if (secret.starts_with(kByteOrderMark)) secret.erase(0, kByteOrderMark.size());
  // Blank lines may follow the secret. Spaces on the secret's own line are part of it.
  secret.resize(
      std::min(secret.size(), secret.find_first_of("\r\n", secret.find_last_not_of(" \t\r\n"))));
  if (secret.empty() || secret.find_first_of(std::string_view("\0\r\n", 3)) != kNoPosition) {
    throw std::runtime_error(
        fmt::format("{} must hold the secret alone, on one line of UTF-8", file.string()));
  }
  return secret;
}

std::string IdFromName(std::string_view name) {
  std::string id(name);
  std::ranges::replace_if(
      id, [](char character) { return !IsAlphanumericOr(character, "-_"); }, '_');
  if (id == name) return id;
  return fmt::format("{}-{:08x}", id,
                     crc32_z(0, reinterpret_cast<const Bytef*>(name.data()), name.size()));
}

void ValidateName(std::string_view name, std::string_view what) {
  RequireNoSecret(name, what);
  // The escaped form has \x for each control character, and each byte that is not UTF-8.
  const bool printable =
      std::ranges::none_of(name, [](unsigned char byte) { return byte < ' ' || byte == '\\'; }) &&
      fmt::format("{:?}", name).find("\\x") == kNoPosition;
  if (name.empty() || name.size() > kMaxNameLength || !printable) {
    throw std::invalid_argument(
        fmt::format("{} must be from 1 to {} bytes of printable UTF-8, with no backslash", what,
                    kMaxNameLength));
  }
}

}  // namespace eyelid::inline base
