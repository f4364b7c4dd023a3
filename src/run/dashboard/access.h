#pragma once

#include <string>

#include "run/dashboard/http.h"

namespace eyelid::run {

// Holds the address that the dashboard listens on, and decides which requests it answers.
class Access {
 public:
  // An empty token turns authentication off. Throws std::invalid_argument, saying what to fix.
  Access(const std::string& listen, const std::string& token);

  // Whether the request may be from another site's page, in the user's own browser.
  [[nodiscard]] bool IsForeign(const Request& request) const;
  [[nodiscard]] bool IsAuthorised(const Request& request) const;
  // Returns the cookie to set for a browser that gives this token, or "" if the token is wrong.
  [[nodiscard]] std::string CookieFor(const std::string& token) const;

  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] int port() const { return port_; }

 private:
  std::string host_;
  int port_ = 0;
  std::string token_digest_;  // Empty if there is no token.
  std::string cookie_;        // The cookie's name and value.
};

}  // namespace eyelid::run
