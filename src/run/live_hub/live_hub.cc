#include "run/live_hub/live_hub.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/wall_clock.h"
#include "run/protocol/codec.h"
#include "run/protocol/packing.h"

namespace eyelid::run {
namespace {

// Each camera takes up to 30 MB, and anyone on the broker can add one.
constexpr size_t kMaxCameras = 500;
constexpr double kBytesPerGb = 1e9;

storage::ScanHistoryEntry EntryFor(const ScanOptions& shared, Time now) {
  return {.started = fmt::format(
              "{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::floor<std::chrono::seconds>(now))),
          .footage = "live",
          .recall = shared.recall.value_or(kDefaultRecall)};
}

// Returns whether the teacher answers a plain grey picture. A recorded teacher takes no pictures,
// and is never down.
bool PassesTest(vision::Teacher& teacher) try {
  static const Image kGrey(640, 360, 128);
  if (teacher.uses_pixels()) teacher.Detect({.picture = &kGrey});
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

transport::ClientOptions LiveHub::ClientOptionsFor(const std::string& hub) {
  const transport::Topics topics(hub);
  return {.client = "eyelid." + IdFromName(hub),
          .subscriptions = {topics.Up("+"), topics.Presence(), kHomeAssistantStatus},
          .will = {.topic = topics.Presence(),
                   .payload = transport::kOfflinePayload,
                   .delivery = transport::Message::Delivery::kRetained}};
}

LiveHub::LiveHub(vision::Teacher& teacher, const ScanOptions& shared, const LiveOptions& live,
                 Buses buses, const std::vector<std::string>& local_cameras, const Clock& clock,
                 const Log& log)
    : shared_(shared),
      live_(live),
      buses_(buses),
      clock_(clock),
      log_(log),
      teacher_(teacher),
      wanted_(teacher.labels(), shared.find, shared.confidence),
      terms_(TermsOf(shared.find, wanted_)),
      topics_(live.camera_options.hub),
      folder_(shared.data_dir / "live" / IdFromName(live.camera_options.hub),
              "give this one another --hub or --data-dir"),
      trainer_(shared.data_dir, storage::TaskOf(teacher.identity(), teacher.name(), wanted_),
               EntryFor(shared, clock.Now()),
               {.recall = shared.recall.value_or(kDefaultRecall), .seed = shared.camera.seed}, log),
      store_(folder_.path(), log),
      media_store_(folder_.path(), store_, static_cast<int64_t>(live.keep_gb * kBytesPerGb),
                   FromSeconds(live.keep_days * Seconds(std::chrono::days(1)))),
      notifier_(live.camera_options.hub, buses.broker, live.webhook),
      context_{teacher, wanted_, terms_, topics_,      shared.clips,
               clock,   log,     store_, media_store_, notifier_} {
  if (buses.local != nullptr) connections_.push_back({.bus = buses.local});
  if (buses.broker != nullptr) connections_.push_back({.bus = buses.broker, .remote = true});
  // Zones are checked now, so that a mistake is not left until a remote camera first connects.
  for (const auto& [name, camera] : shared.cameras) {
    try {
      const vision::ZoneFilter checked(camera.zones, wanted_);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("the camera \"{}\": {}", name, error.what()));
    }
  }
  Resume(local_cameras);
}

LiveHub::~LiveHub() { store_.Flush(); }

void LiveHub::Resume(const std::vector<std::string>& local_cameras) {
  std::map<std::string, storage::CameraRecord> records;
  for (storage::CameraRecord& record : store_.Cameras()) records[record.name] = std::move(record);
  for (const std::string& name : local_cameras) {
    records.try_emplace(name, storage::CameraRecord{.name = name, .first_seen = clock_.Now()})
        .first->second.remote = false;
  }
  std::map<std::string, std::vector<pipeline::Event>> pending_events;
  for (pipeline::Event& event : store_.Pending())
    pending_events[event.camera].push_back(std::move(event));
  std::erase_if(records, [&](const auto& entry) {
    return entry.second.remote
               ? buses_.broker == nullptr
               : std::ranges::find(local_cameras, entry.first) == local_cameras.end();
  });
  // Only the visit in a checkpoint continues across a restart, and only if the hub still serves its
  // camera.
  for (auto& [camera, events] : pending_events) {
    const std::optional<pipeline::Event> continuing =
        records.contains(camera) ? records.at(camera).checkpoint.unfinished : std::nullopt;
    for (pipeline::Event& event : events) {
      if (!event.open || (continuing && continuing->id == event.id)) continue;
      event.open = false;
      store_.Put(event);
      if (!event.possible) notifier_.Notify("end", event);
    }
  }
  for (const auto& [name, record] : records) AddSession(record, pending_events[name]);
  store_.Flush();
}

CameraSession& LiveHub::AddSession(const storage::CameraRecord& record,
                                   std::span<const pipeline::Event> pending_events) {
  const std::string& name = record.name;
  transport::Bus& bus = *(record.remote ? buses_.broker : buses_.local);
  const std::vector<vision::Zone> zones =
      shared_.cameras.contains(name) ? shared_.cameras.at(name).zones : std::vector<vision::Zone>();
  CameraSession& session =
      sessions_.try_emplace(IdFromName(name), record, zones, pending_events, context_, bus)
          .first->second;
  trainer_.AddCamera(name);
  return session;
}

void LiveHub::Poll() {
  const std::scoped_lock lock(mutex_);
  for (Connection& connection : connections_) PollConnection(connection);
  while (std::optional<TrainingWorker::Result> result = trainer_.TakeResult()) {
    const auto session = sessions_.find(IdFromName(result->camera));
    if (session != sessions_.end())
      session->second.SetGate(std::move(result->gate), result->gates_trained);
  }
  const Time now = clock_.Now();
  if (!poll_timer_.Due(now)) return;
  for (const MediaStore::TranscodeResult& clip : media_store_.Poll(now)) {
    const std::optional<pipeline::Event> event = store_.Event(clip.event);
    if (event && sessions_.contains(IdFromName(event->camera)))
      sessions_.at(IdFromName(event->camera)).event_sink().OnClip(clip);
  }
  for (CameraSession& session : std::views::values(sessions_)) session.Poll();
  if (flush_timer_.Due(now) || store_.HoldsEvents() || !store_.error().empty()) store_.Flush();
  const std::vector<std::string> before = std::exchange(problems_, Problems());
  for (const std::string& problem : problems_) {
    if (std::ranges::find(before, problem) == before.end()) log_(problem);
  }
}

void LiveHub::PollConnection(Connection& connection) {
  const int64_t session = connection.bus->session();
  if (std::exchange(connection.session, session) != session && session != 0) {
    // The states go out before the hub says that it is online, or those from its last run would
    // pass for new.
    if (connection.remote) RepublishState();
    connection.bus->Publish({.topic = topics_.Presence(),
                             .payload = transport::kOnlinePayload,
                             .delivery = transport::Message::Delivery::kRetained});
  }
  // A flood of messages must not keep the lock from the teacher and the dashboard.
  constexpr int kMaxAtOnce = 256;
  for (int count = 0; count < kMaxAtOnce; ++count) {
    const std::optional<transport::Message> bus_message = connection.bus->Receive();
    if (!bus_message) return;
    Read(connection, *bus_message);
  }
}

void LiveHub::RepublishState() {
  notifier_.Reset();
  for (CameraSession& session : std::views::values(sessions_)) {
    session.Poll();
    session.event_sink().ShowLastSnapshot();
  }
}

void LiveHub::Read(const Connection& connection, const transport::Message& bus_message) {
  if (bus_message.topic == kHomeAssistantStatus && bus_message.payload == transport::kOnlinePayload)
    RepublishState();
  // The last will of an earlier connection can arrive after this one has announced itself.
  if (bus_message.topic == topics_.Presence() && bus_message.payload != transport::kOnlinePayload) {
    connection.bus->Publish({.topic = bus_message.topic,
                             .payload = transport::kOnlinePayload,
                             .delivery = transport::Message::Delivery::kRetained});
  }
  const std::optional<std::string> id = topics_.Sender(bus_message.topic);
  if (!id) return;
  try {
    UplinkMessage message = DecodeUplink(bus_message.payload);
    if (auto* request = std::get_if<PackedRequest>(&message))
      request->lossless = bus_message.picture;
    Deliver(connection, *id, std::move(message));
  } catch (const std::exception& error) {
    Refuse(*id, error.what());
  }
}

void LiveHub::Deliver(const Connection& connection, const std::string& id, UplinkMessage message) {
  if (const CameraStatus* status = std::get_if<CameraStatus>(&message)) {
    ValidateName(status->name, "its name");
    if (IdFromName(status->name) != id)
      throw std::runtime_error("its name is not that of its topic");
    if (connection.remote && !sessions_.contains(id)) {
      if (sessions_.size() >= kMaxCameras)
        throw std::runtime_error("this hub has all the cameras that it can take");
      AddSession({.name = status->name,
                  .remote = true,
                  .first_seen = std::min(clock_.Now(), Time(status->boot))},
                 {});
    }
  }
  const auto session = sessions_.find(id);
  if (session == sessions_.end()) return;
  if (session->second.record().remote != connection.remote)
    throw std::runtime_error("a camera of this program has that name");
  std::visit([&](auto& content) { session->second.OnMessage(std::move(content)); }, message);
}

void LiveHub::Refuse(const std::string& id, const std::string& cause) {
  ++refused_;
  if (refusal_log_timer_.Due(clock_.Now()))
    log_(fmt::format("Ignored a message from {:.120?}: {}.", id, cause));
}

bool LiveHub::ProcessNextRequest() {
  std::unique_lock lock(mutex_);
  CameraSession* session = nullptr;
  const Time now = clock_.Now();
  for (CameraSession& other : std::views::values(sessions_)) {
    if (other.queue().Ready(now) && !busy_sessions_.contains(&other) &&
        (session == nullptr || other.queue().DueAt(now) < session->queue().DueAt(now)))
      session = &other;
  }
  if (session == nullptr) return false;
  pipeline::DetectRequest request;
  try {
    Unlocked(*session, lock,
             [&request, packed = session->queue()[0]] { request = Unpack(packed); });
  } catch (const std::runtime_error& error) {
    Refuse(session->record().name, error.what());
    session->Decline(std::nullopt);
    return true;
  }
  if (const BacklogScheduler::Action action = session->Screen(request);
      action != BacklogScheduler::Action::kDetect) {
    session->Decline(action);
  } else {
    RunTeacher(*session, request, lock);
  }
  return true;
}

void LiveHub::Unlocked(const CameraSession& session, std::unique_lock<std::mutex>& lock,
                       const std::function<void()>& work) {
  busy_sessions_.insert(&session);
  lock.unlock();
  std::exception_ptr failure;
  try {
    work();
  } catch (...) {
    failure = std::current_exception();
  }
  lock.lock();
  busy_sessions_.erase(&session);
  if (failure) std::rethrow_exception(failure);
}

void LiveHub::RunTeacher(CameraSession& session, const pipeline::DetectRequest& request,
                         std::unique_lock<std::mutex>& lock) {
  const std::string& name = session.record().name;
  const int64_t zone_edits = zone_edits_;
  const bool test_first = session.queue().NeedsTeacherTest();
  std::optional<bool> passed;
  std::optional<std::vector<vision::Finding>> findings;
  double seconds = 0;
  try {
    Unlocked(session, lock, [&, detector = session.detector()] {
      if (test_first) passed = PassesTest(teacher_);
      const Stopwatch stopwatch(seconds);
      findings = detector.Detect(request).findings;
    });
    teacher_error_.clear();
  } catch (const std::exception& error) {
    teacher_error_ = error.what();
  }
  teacher_s_ += seconds;
  if (zone_edits != zone_edits_) return;  // The request is retried with the new zones.
  if (!findings) {
    // This is logged here, since the next response may clear the problem before Poll() logs it.
    if (passed.value_or(false) && failure_log_timer_.Due(clock_.Now())) {
      log_(fmt::format("{}: the teacher answers other pictures, but fails on the frame at {}: {}.",
                       name, FormatUtc(request.view->time), teacher_error_));
    }
    session.OnTeacherFailure(passed);
    return;
  }

  const pipeline::Observation observation = session.Respond(request, std::move(*findings));
  const CameraStats& stats = session.stats();
  trainer_.SetCounts(
      name,
      {.analysed = stats.counts().analysed, .taught = stats.taught(), .audit = stats.audit()});
  if (session.learns()) trainer_.Learn(name, {observation, request.view, request.quarters});
}

std::vector<std::string> LiveHub::Problems() {
  std::vector<std::string> problems = {store_.error(), media_store_.Error(), notifier_.Error()};
  if (!teacher_error_.empty())
    problems.push_back(fmt::format("The teacher failed: {}.", teacher_error_));
  std::erase(problems, "");
  return problems;
}

HubReport LiveHub::Report(bool with_blind) {
  const std::scoped_lock lock(mutex_);
  HubReport report{.name = live_.camera_options.hub,
                   .teacher = teacher_.name(),
                   .now = clock_.Now(),
                   .teacher_labels = wanted_.labels(),
                   .problems = Problems(),
                   .stored_bytes = media_store_.bytes(),
                   .limit_bytes = static_cast<int64_t>(live_.keep_gb * kBytesPerGb),
                   .keep_days = live_.keep_days,
                   .refused = refused_,
                   .teacher_s = teacher_s_};
  if (buses_.broker != nullptr && !buses_.broker->error().empty())
    report.problems.push_back(buses_.broker->error());
  if (!store_.notice().empty()) report.notices.push_back(store_.notice());
  for (const FindTerm& term : terms_) report.find.push_back(term.name);
  for (int label = 0; label < std::ssize(wanted_.labels()); ++label) {
    if (wanted_.Covers(label)) report.labels.push_back(wanted_.labels()[label].name);
  }
  for (const CameraSession& session : std::views::values(sessions_)) {
    report.cameras.push_back(session.Report());
    if (!with_blind) continue;
    report.cameras.back().blind_periods = session.BlindPeriods();
    report.cameras.back().sleep_periods = session.SleepPeriods();
  }
  return report;
}

std::vector<pipeline::Event> LiveHub::Events(const storage::EventQuery& query) {
  const std::scoped_lock lock(mutex_);
  return store_.List(query);
}

std::optional<Preview> LiveHub::LatestPreview(const std::string& camera_id) {
  const std::scoped_lock lock(mutex_);
  return sessions_.at(camera_id).LatestPreview();
}

void LiveHub::EditZones(const std::string& camera_id,
                        std::optional<std::vector<vision::Zone>> zones) {
  const std::scoped_lock lock(mutex_);
  sessions_.at(camera_id).EditZones(std::move(zones));
  ++zone_edits_;
  store_.Flush();
}

void LiveHub::RemoveCamera(const std::string& camera_id) {
  const std::scoped_lock lock(mutex_);
  CameraSession& session = sessions_.at(camera_id);
  if (!session.record().remote || session.online() || session.queue().size() > 0) {
    throw std::invalid_argument("only a remote camera that is offline can be removed");
  }
  session.EndEvents();
  store_.RemoveCamera(session.record().name);
  store_.Flush();
  trainer_.RemoveCamera(session.record().name);
  notifier_.Remove(camera_id);
  sessions_.erase(camera_id);
}

}  // namespace eyelid::run
