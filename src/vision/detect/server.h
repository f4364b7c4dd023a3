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
  Time timeout = 60s;  // For each attempt.
};

// A teacher's HTTP server. What may be a passing fault is tried again. Any thread may use it.
class TeacherServer {
 public:
  struct Field {
    std::string name;
    std::string value;
    std::string file_name;  // If it is a JPEG.
  };
  // A GET, unless it has a body or a form.
  struct Request {
    std::string path;
    std::vector<std::string> headers;
    std::string body;
    std::vector<Field> form;
  };
  struct Response {
    std::string body;
    std::string json_length;  // Open Inference's header for that, if it came.
  };

  explicit TeacherServer(ServerOptions options);

  // Throws std::runtime_error unless the status is 200.
  Response Send(const Request& request);
  // The server's own words in short, unless it has been told a secret.
  [[nodiscard]] std::string Quoted(const std::string& words) const;

  [[nodiscard]] const ServerOptions& options() const { return options_; }
  // Of the URL, without its query or a last slash.
  [[nodiscard]] std::string path() const;

 private:
  struct Attempt;
  [[nodiscard]] Attempt Try(const Request& request) const;
  void RequireAlive();
  void NoteOutcome(bool absent, const std::string& problem);

  ServerOptions options_;
  std::mutex mutex_;
  int absences_ = 0;  // Calls in a row that it never answered.
  std::chrono::steady_clock::time_point next_chance_;
  std::string last_problem_;
};

}  // namespace eyelid::vision
