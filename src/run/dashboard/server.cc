#include "run/dashboard/server.h"

#include <fmt/format.h>
#include <httplib.h>

#include <thread>

#include "base/url.h"

namespace eyelid::run {
namespace {

constexpr size_t kMaxBodyBytes = 2 << 20;  // This fits the most zones with the most corners.
// An idle connection holds a thread and delays shutdown, so it is closed soon.
constexpr time_t kKeepAliveS = 1;

Request Translate(const httplib::Request& request) {
  return {.method = request.method == "HEAD" ? "GET" : request.method,
          .path = request.path,
          .query = {request.params.begin(), request.params.end()},
          .host = request.get_header_value("Host"),
          .origin = request.get_header_value("Origin"),
          .fetch_site = request.get_header_value("Sec-Fetch-Site"),
          .authorization = request.get_header_value("Authorization"),
          .cookies = request.get_header_value("Cookie"),
          .body = request.body};
}

void Translate(Response from, httplib::Response& to) {
  // If the status is left unset, httplib makes it 206 for a range request.
  if (from.status != httplib::OK_200) to.status = from.status;
  if (!from.cookie.empty()) to.set_header("Set-Cookie", from.cookie);
  if (from.file.empty()) {
    to.set_content(std::move(from.body), from.type);
  } else {
    to.set_file_content(from.file, from.type);
  }
}

}  // namespace

struct Server::State {
  httplib::Server server;
  std::jthread thread;
};

Server::Server(const std::string& host, int port, Screen screen, Handler handler)
    : state_(std::make_unique<State>()) {
  httplib::Server& server = state_->server;
  server.set_payload_max_length(kMaxBodyBytes)
      .set_keep_alive_timeout(kKeepAliveS)
      .set_tcp_nodelay(true);
  // By default httplib would share its port with a second hub, and neither hub would know.
  server.set_socket_options([](socket_t socket) {
    const int yes = 1;
    setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof(yes));
  });
  server.set_default_headers(
      {{"Content-Security-Policy",
        "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'; base-uri 'none'"},
       {"Cross-Origin-Resource-Policy", "same-origin"},
       {"X-Content-Type-Options", "nosniff"},
       {"Referrer-Policy", "same-origin"},
       {"Cache-Control", "no-store"}});
  // The unread body of a refused request would be parsed as a further request, with any headers
  // that its sender liked. Each connection therefore serves only one request.
  server.set_keep_alive_max_count(1);
  server.set_pre_routing_handler(
      [screen = std::move(screen)](const httplib::Request& request, httplib::Response& response) {
        std::optional<Response> refusal = screen(Translate(request));
        if (!refusal) return httplib::Server::HandlerResponse::Unhandled;
        Translate(std::move(*refusal), response);
        return httplib::Server::HandlerResponse::Handled;
      });
  const httplib::Server::Handler handle =
      [handler = std::move(handler)](const httplib::Request& request, httplib::Response& response) {
        Translate(handler(Translate(request)), response);
      };
  server.Get(".*", handle).Post(".*", handle).Put(".*", handle).Delete(".*", handle);

  const int bound = port == 0 ? server.bind_to_any_port(host) : port;
  url_ = Url{.scheme = "http", .host = host, .port = std::max(bound, 0)}.Redacted();
  if (bound < 0 || (port != 0 && !server.bind_to_port(host, port))) {
    throw std::runtime_error(
        fmt::format("cannot listen at {}: another program has that port, or the address is not "
                    "this machine's. Change --listen",
                    url_));
  }
  state_->thread = std::jthread([&server] { server.listen_after_bind(); });
  server.wait_until_ready();
}

Server::~Server() { state_->server.stop(); }

}  // namespace eyelid::run
