#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "run/dashboard/http.h"

namespace eyelid::run {

// Serves HTTP on threads of its own, until it is destroyed.
class Server {
 public:
  // A Screen sees each request before its body is read, and may refuse it.
  using Screen = std::function<std::optional<Response>(const Request&)>;
  using Handler = std::function<Response(const Request&)>;

  // Port 0 picks a free port. Throws std::runtime_error if it cannot listen.
  Server(const std::string& host, int port, Screen screen, Handler handler);
  ~Server();

  [[nodiscard]] const std::string& url() const { return url_; }

 private:
  struct State;
  std::unique_ptr<State> state_;
  std::string url_;
};

}  // namespace eyelid::run
