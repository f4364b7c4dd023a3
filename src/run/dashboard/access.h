#pragma once

#include <string>

#include "run/dashboard/http.h"

namespace eyelid::run {

// Where the dashboard listens, and whom it answers.
class Access {
 public:
  // With an empty token there is none. Throws std::invalid_argument, saying what to fix.
  Access(const std::string& listen, const std::string& token);

  // Whether the request may be from another site's page, in the user's own browser.
  [[nodiscard]] bool IsForeign(const Request& request) const;
  [[nodiscard]] bool IsAuthorised(const Request& request) const;
  // What to set for a browser that gives this token. Empty if it is the wrong one.
  [[nodiscard]] std::string CookieFor(const std::string& token) const;

  [[nodiscard]] const std::string& host() const { return host_; }
  [[nodiscard]] int port() const { return port_; }

 private:
  std::string host_;
  int port_ = 0;
  std::string token_digest_;  // Empty if there is no token.
  std::string cookie_;        // Its name and value.
};

}  // namespace eyelid::run
