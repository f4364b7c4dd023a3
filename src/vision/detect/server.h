#pragma once

#include <mutex>
#include <string>
#include <vector>

#include "base/time.h"
#include "base/url.h"

namespace eyelid::vision {

struct ServerOptions {
  Url url;
  std::string token;
  Time timeout = 60s;  // The timeout of each attempt.
};

// A client for a teacher's HTTP server, which retries errors that may be transient. Any thread may
// use it.
class TeacherServer {
 public:
  struct Field {
    std::string name;
    std::string value;
    std::string file_name;  // This is set only if the value is a JPEG.
  };
  // A request is a GET, unless it has a body or a form.
  struct Request {
    std::string path;
    std::vector<std::string> headers;
    std::string body;
    std::vector<Field> form;
  };
  struct Response {
    std::string body;
    std::string json_length;  // The Inference-Header-Content-Length header, if there was one.
  };

  explicit TeacherServer(ServerOptions options);

  // Throws std::runtime_error unless the status is 200.
  Response Send(const Request& request);
  // Quotes the start of the server's text for an error message, unless the requests hold a secret
  // that the text might repeat.
  [[nodiscard]] std::string Quoted(const std::string& text) const;

  [[nodiscard]] const ServerOptions& options() const { return options_; }
  // The URL's path, without its query or a trailing slash.
  [[nodiscard]] std::string path() const;

 private:
  struct Attempt;
  [[nodiscard]] Attempt Try(const Request& request) const;
  void RequireAlive();
  void RecordOutcome(bool unanswered, const std::string& problem);

  ServerOptions options_;
  std::mutex mutex_;
  int unanswered_calls_ = 0;  // The number of calls in a row that the server never answered.
  std::chrono::steady_clock::time_point retry_after_;
  std::string last_problem_;
};

}  // namespace eyelid::vision
