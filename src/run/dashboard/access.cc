#include "run/dashboard/access.h"

#include <arpa/inet.h>
#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ranges>
#include <stdexcept>

#include "vision/detect/sha256.h"

namespace eyelid::run {
namespace {

constexpr size_t kMinTokenLength = 16;
constexpr int kCookieLifeS = 365 * 24 * 3600;

// Secrets are compared by their digests, so that timing reveals nothing about them.
std::string DigestOf(std::string_view text) { return vision::Sha256().Add(text).Finish(); }

// Returns the host without its port or brackets.
std::string HostIn(std::string_view authority) {
  if (!authority.ends_with(']')) authority = authority.substr(0, authority.rfind(':'));
  const bool bracketed = authority.starts_with('[') && authority.ends_with(']');
  return std::string(bracketed ? authority.substr(1, authority.size() - 2) : authority);
}

bool IsLoopback(const std::string& host) {
  in_addr address{};
  return host == "localhost" || host == "::1" ||
         (inet_pton(AF_INET, host.c_str(), &address) == 1 &&
          ntohl(address.s_addr) >> 24 == IN_LOOPBACKNET);
}

}  // namespace

Access::Access(const std::string& listen, const std::string& token) : host_(HostIn(listen)) {
  const std::string_view port = std::string_view(listen).substr(listen.rfind(':') + 1);
  uint16_t number = 0;
  const auto [end, error] = std::from_chars(port.begin(), port.end(), number);
  if (host_.empty() || port.size() == listen.size() || error != std::errc() || end != port.end()) {
    throw std::invalid_argument(
        fmt::format("--listen is {:?}; it must be HOST:PORT, such as 127.0.0.1:8585", listen));
  }
  port_ = number;
  if (token.empty()) {
    if (IsLoopback(host_)) return;
    throw std::invalid_argument(
        fmt::format("anyone who can reach {} would see your cameras, so it needs a token: make one "
                    "with `openssl rand -hex 16`, and give it by --token-file or EYELID_TOKEN",
                    listen));
  }
  if (token.size() < kMinTokenLength ||
      std::ranges::any_of(token, [](unsigned char byte) { return byte <= ' ' || byte > '~'; })) {
    throw std::invalid_argument(fmt::format(
        "the token must have at least {} characters, all ASCII and none a space", kMinTokenLength));
  }
  token_digest_ = DigestOf(token);
  // Cookies are shared between a host's ports, so each token's cookie has a name of its own.
  cookie_ = fmt::format("eyelid_{:.4}={}", DigestOf("name " + token), DigestOf("cookie " + token));
}

bool Access::IsForeign(const Request& request) const {
  // A site can point its own name at this machine (DNS rebinding). With a token, that gains it
  // nothing, since the browser has no cookie for that name.
  if (token_digest_.empty() && !IsLoopback(HostIn(request.host))) return true;
  if (!request.origin.empty() && request.origin != "http://" + request.host &&
      request.origin != "https://" + request.host)
    return true;
  const bool followed_link = request.method == "GET" && request.path == "/";
  return !followed_link && !request.fetch_site.empty() && request.fetch_site != "same-origin" &&
         request.fetch_site != "none";
}

bool Access::IsAuthorised(const Request& request) const {
  constexpr std::string_view kBearer = "Bearer ";
  if (token_digest_.empty()) return true;
  if (request.authorization.starts_with(kBearer))
    return DigestOf(request.authorization.substr(kBearer.size())) == token_digest_;
  return std::ranges::any_of(std::views::split(request.cookies, ';'), [&](const auto& part) {
    std::string_view cookie(part.begin(), part.end());
    if (cookie.starts_with(' ')) cookie.remove_prefix(1);
    return DigestOf(cookie) == DigestOf(cookie_);
  });
}

std::string Access::CookieFor(const std::string& token) const {
  if (DigestOf(token) != token_digest_) return "";
  return fmt::format("{}; Path=/; Max-Age={}; HttpOnly; SameSite=Strict", cookie_, kCookieLifeS);
}

}  // namespace eyelid::run
