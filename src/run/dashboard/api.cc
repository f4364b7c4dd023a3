#include "run/dashboard/api.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>

#include "output/report/web_files.h"
#include "run/dashboard/hub_json.h"
#include "run/dashboard/metrics.h"
#include "run/dashboard/zones_json.h"

namespace eyelid::run {
namespace {

enum HttpStatus : uint16_t {
  kBadRequest = 400,
  kUnauthorised = 401,
  kForbidden = 403,
  kNotFound = 404,
  kServerError = 500,
  kUnavailable = 503
};

constexpr int64_t kMaxEvents = 10'000;
constexpr int kMaxBodyDepth = 8;

Response Error(int status, const std::string& problem) {
  return {.status = status, .body = DumpJson({{"error", problem}})};
}
Response NotFound() { return Error(kNotFound, "there is no such thing here"); }

std::string_view PagePath(const Request& request) {
  return request.path == "/" ? "/index.html" : std::string_view(request.path);
}

std::optional<int64_t> WholeNumber(std::string_view text) {
  int64_t number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() && number > 0 ? std::optional(number)
                                                                 : std::nullopt;
}

Json FieldOfBody(const Request& request, const char* key) {
  // Copying a JSON value recurses, so nesting deeper than any request needs is discarded.
  const Json body = Json::parse(
      request.body,
      [](int depth, Json::parse_event_t, const Json&) { return depth < kMaxBodyDepth; }, false);
  if (!body.contains(key))
    throw std::invalid_argument(fmt::format("the body must be a JSON object with \"{}\"", key));
  return body[key];
}

Response Events(const Request& request, LiveHub& hub) {
  storage::EventQuery query;
  const auto read = [&](const char* key, int64_t& number, int64_t max) {
    if (!request.query.contains(key)) return;
    number = WholeNumber(request.query.at(key)).value_or(0);
    if (number == 0 || number > max)
      throw std::invalid_argument(fmt::format("{} must be a whole number from 1 to {}", key, max));
  };
  read("limit", query.limit, kMaxEvents);
  read("before", query.before, INT64_MAX);
  std::vector<CameraReport> cameras = hub.Report(true).cameras;
  if (request.query.contains("camera")) {
    query.camera = request.query.at("camera");
    std::erase_if(cameras, [&](const CameraReport& camera) { return camera.name != query.camera; });
  }
  ++query.limit;
  std::vector<pipeline::Event> events = hub.Events(query);
  const bool more = std::ssize(events) == query.limit;
  if (more) events.pop_back();
  return {.body = DumpJson(EventListJson(std::move(events), more, cameras))};
}

Response Health(LiveHub& hub) {
  const HubReport report = hub.Report(false);
  if (!report.problems.empty()) return {.status = kUnavailable, .body = R"({"status":"failing"})"};
  const bool all_watching = std::ranges::all_of(report.cameras, [](const CameraReport& camera) {
    return IsWorking(camera.state) && !camera.behind;
  });
  return {.body = DumpJson({{"status", all_watching ? "ok" : "degraded"}})};
}

// The path that is opened is built from a number, and never taken from the request.
Response EventFile(const Request& request, const LiveHub& hub) {
  const int64_t id = WholeNumber(std::filesystem::path(request.path).stem().string()).value_or(0);
  for (const auto& [path, type] :
       {std::pair(storage::SnapshotPath(id), "image/jpeg"), {storage::ClipPath(id), "video/mp4"}}) {
    if (request.path == "/" + path && is_regular_file(symlink_status(hub.folder() / path)))
      return {.type = type, .file = hub.folder() / path};
  }
  return NotFound();
}

Response Get(const Request& request, LiveHub& hub) {
  static const std::map<std::string, std::string> kTypes = {
      {".html", "text/html; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".svg", "image/svg+xml"}};
  if (const auto page = output::WebFiles().find(PagePath(request));
      page != output::WebFiles().end()) {
    return {.type = kTypes.at(std::filesystem::path(page->first).extension()),
            .body = std::string(page->second)};
  }
  if (request.path == "/api/cameras") return {.body = DumpJson(CamerasJson(hub.Report(true)))};
  if (request.path == "/api/events") return Events(request, hub);
  if (request.path == "/health") return Health(hub);
  if (request.path == "/metrics")
    return {.type = "text/plain; version=0.0.4; charset=utf-8", .body = Metrics(hub.Report(true))};
  return EventFile(request, hub);
}

// `path` is what follows /api/cameras/.
Response HandleCameraRequest(const Request& request, const std::string& path, LiveHub& hub) try {
  const std::string id = path.substr(0, path.find('/'));
  const std::string call = request.method + " " + path.substr(id.size());
  if (call == "GET /picture") {
    const std::optional<Preview> picture = hub.LatestPreview(id);
    return picture ? Response{.body = DumpJson(PreviewJson(*picture))}
                   : Error(kNotFound, "it has sent no picture yet");
  }
  if (call == "PUT /zones") {
    const std::vector<vision::Zone> zones = ReadZones(FieldOfBody(request, "zones"));
    for (const vision::Zone& zone : zones) ValidateName(zone.name, "a zone's name");
    hub.EditZones(id, zones);
  } else if (call == "DELETE /zones") {
    hub.EditZones(id, std::nullopt);
  } else if (call == "DELETE ") {
    hub.RemoveCamera(id);
  } else {
    return NotFound();
  }
  return {.body = "{}"};
} catch (const std::out_of_range&) {
  return Error(kNotFound, "there is no such camera");
}

Response SignIn(const Request& request, const Access& access) {
  const Json token = FieldOfBody(request, "token");
  const std::string cookie = token.is_string() ? access.CookieFor(token) : "";
  return cookie.empty() ? Error(kUnauthorised, "that is not the token")
                        : Response{.body = "{}", .cookie = cookie};
}

}  // namespace

std::optional<Response> Screen(const Request& request, const Access& access) {
  if (access.IsForeign(request)) {
    return Error(kForbidden,
                 "it answers only its own pages, and without a token only to a name for loopback");
  }
  const bool open = output::WebFiles().contains(PagePath(request)) || request.path == "/health" ||
                    request.path == "/api/session";
  if (!open && !access.IsAuthorised(request)) return Error(kUnauthorised, "it needs the token");
  return std::nullopt;
}

Response Respond(const Request& request, const Access& access, LiveHub& hub) try {
  constexpr std::string_view kCameras = "/api/cameras/";
  if (request.path.starts_with(kCameras))
    return HandleCameraRequest(request, request.path.substr(kCameras.size()), hub);
  if (request.method == "POST" && request.path == "/api/session") return SignIn(request, access);
  return request.method == "GET" ? Get(request, hub) : NotFound();
} catch (const std::invalid_argument& error) {
  return Error(kBadRequest, error.what());
} catch (const std::exception& error) {
  return Error(kServerError, error.what());
}

}  // namespace eyelid::run
