#include "live/live_hub.h"

#include <fmt/chrono.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "core/wall_clock.h"
#include "wire/codec.h"
#include "wire/packing.h"

namespace eyelid {
namespace {

// Each takes up to 30 MB, and anyone on the broker can make one.
constexpr size_t kMostCameras = 500;
constexpr double kBytesPerGb = 1e9;
// Each question has a loop to itself, so one address does for all cameras.
constexpr const char* kAddress = "camera";

ScanEntry EntryFor(const ScanOptions& shared, Time now) {
  return {.started = fmt::format(
              "{:%FT%TZ}", std::chrono::sys_seconds(std::chrono::floor<std::chrono::seconds>(now))),
          .footage = "live",
          .recall = shared.recall.value_or(kDefaultRecall)};
}

// Whether the teacher answers a plain grey picture. A recorded one takes none, and is never down.
bool PassesTest(Teacher& teacher) try {
  static const Image kGrey(640, 360, 128);
  if (teacher.sees()) teacher.Detect({.picture = &kGrey});
  return true;
} catch (const std::exception&) {
  return false;
}

}  // namespace

Membership LiveHub::MembershipOf(const std::string& hub) {
  const Topics topics(hub);
  return {.client = "eyelid." + IdOf(hub),
          .subscriptions = {topics.Up("+"), topics.Presence(), kHomeAssistantStatus},
          .will = {.topic = topics.Presence(), .payload = kAbsent, .care = Post::Care::kRetained}};
}

LiveHub::LiveHub(Teacher& teacher, const ScanOptions& shared, const LiveOptions& live, Buses buses,
                 const std::vector<std::string>& local_cameras, const Clock& clock, const Log& log)
    : shared_(shared),
      live_(live),
      buses_(buses),
      clock_(clock),
      log_(log),
      teacher_(teacher),
      wanted_(teacher.labels(), shared.find, shared.confidence),
      terms_(TermsOf(shared.find, wanted_)),
      topics_(live.sensor.hub),
      folder_(shared.data_dir / "live" / IdOf(live.sensor.hub),
              "give this one another --hub or --data-dir"),
      trainer_(shared.data_dir, TaskOf(teacher.identity(), teacher.name(), wanted_),
               EntryFor(shared, clock.Now()),
               {.recall = shared.recall.value_or(kDefaultRecall), .seed = shared.camera.seed}, log),
      journal_(folder_.path(), log),
      archive_(folder_.path(), journal_, wanted_.labels(),
               static_cast<int64_t>(live.keep_gb * kBytesPerGb),
               FromSeconds(live.keep_days * Seconds(std::chrono::days(1)))),
      announcer_(live.sensor.hub, buses.broker, live.webhook),
      office_{wanted_, terms_, topics_, shared.clips, clock, log, journal_, archive_, announcer_} {
  if (buses.local != nullptr) lines_.push_back({.bus = buses.local});
  if (buses.broker != nullptr) lines_.push_back({.bus = buses.broker, .remote = true});
  // Now, and not when a remote camera first calls.
  for (const auto& [name, camera] : shared.cameras) {
    try {
      const Zoning checked(camera.zones, wanted_);
    } catch (const std::invalid_argument& error) {
      throw std::invalid_argument(fmt::format("the camera \"{}\": {}", name, error.what()));
    }
  }
  Resume(local_cameras);
}

LiveHub::~LiveHub() { journal_.Flush(); }

void LiveHub::Resume(const std::vector<std::string>& local_cameras) {
  std::map<std::string, CameraRecord> records;
  for (CameraRecord& record : journal_.Cameras()) records[record.name] = std::move(record);
  for (const std::string& name : local_cameras) {
    records.try_emplace(name, CameraRecord{.name = name, .first_seen = clock_.Now()})
        .first->second.remote = false;
  }
  std::map<std::string, std::vector<LiveEvent>> unsettled;
  for (LiveEvent& event : journal_.Unsettled()) unsettled[event.camera].push_back(std::move(event));
  std::erase_if(records, [&](const auto& entry) {
    return entry.second.remote
               ? buses_.broker == nullptr
               : std::ranges::find(local_cameras, entry.first) == local_cameras.end();
  });
  // Only a visit can go on over a restart, and only if its camera does.
  for (auto& [camera, events] : unsettled) {
    for (LiveEvent& event : events) {
      if (!event.open || (event.unfinished && records.contains(camera))) continue;
      event.open = false;
      journal_.Put(event);
      if (!event.possible) announcer_.Announce("end", event);
    }
  }
  for (const auto& [name, record] : records) Seat(record, unsettled[name]);
  journal_.Flush();
}

Desk& LiveHub::Seat(const CameraRecord& record, std::span<const LiveEvent> unsettled) {
  const std::string& name = record.name;
  Bus& bus = *(record.remote ? buses_.broker : buses_.local);
  const std::vector<Zone> zones =
      shared_.cameras.contains(name) ? shared_.cameras.at(name).zones : std::vector<Zone>();
  Desk& desk = desks_.try_emplace(IdOf(name), record, zones, unsettled, office_, bus).first->second;
  trainer_.Enrol(name);
  return desk;
}

void LiveHub::Attend() {
  const std::scoped_lock lock(mutex_);
  for (Line& line : lines_) Listen(line);
  while (std::optional<Trainer::News> news = trainer_.TakeNews()) {
    const auto desk = desks_.find(IdOf(news->camera));
    if (desk != desks_.end()) desk->second.SetGate(std::move(news->gate), news->gates_trained);
  }
  const Time now = clock_.Now();
  if (!tending_.Due(now)) return;
  for (const Archive::Developed& clip : archive_.Tend(now)) {
    const std::optional<LiveEvent> event = journal_.Event(clip.event);
    if (event && desks_.contains(IdOf(event->camera)))
      desks_.at(IdOf(event->camera)).registrar().NoteClip(clip);
  }
  for (Desk& desk : std::views::values(desks_)) desk.Tend();
  if (flushing_.Due(now) || journal_.HoldsEvents() || !journal_.trouble().empty()) journal_.Flush();
  const std::vector<std::string> before = std::exchange(problems_, Problems());
  for (const std::string& problem : problems_) {
    if (std::ranges::find(before, problem) == before.end()) log_(problem);
  }
}

void LiveHub::Listen(Line& line) {
  const int64_t session = line.bus->session();
  if (std::exchange(line.session, session) != session && session != 0) {
    // Before it says that it is online, or the states from its last run would pass for new.
    if (line.remote) Greet();
    line.bus->Publish(
        {.topic = topics_.Presence(), .payload = kPresent, .care = Post::Care::kRetained});
  }
  // A flood must not keep the lock from the teacher and the dashboard.
  constexpr int kMostAtOnce = 256;
  for (int count = 0; count < kMostAtOnce; ++count) {
    const std::optional<Post> post = line.bus->Receive();
    if (!post) return;
    Read(line, *post);
  }
}

void LiveHub::Greet() {
  announcer_.Reset();
  for (Desk& desk : std::views::values(desks_)) {
    desk.Tend();
    desk.registrar().ShowLastSnapshot();
  }
}

void LiveHub::Read(const Line& line, const Post& post) {
  if (post.topic == kHomeAssistantStatus && post.payload == kPresent) Greet();
  // The will of an earlier connection can come after this one's greeting.
  if (post.topic == topics_.Presence() && post.payload != kPresent) {
    line.bus->Publish({.topic = post.topic, .payload = kPresent, .care = Post::Care::kRetained});
  }
  const std::optional<std::string> id = topics_.Sender(post.topic);
  if (!id) return;
  try {
    UpLetter letter = DecodeUp(post.payload);
    if (auto* parcel = std::get_if<Parcel>(&letter)) parcel->exact = post.picture;
    Deliver(line, *id, std::move(letter));
  } catch (const std::exception& error) {
    Refuse(*id, error.what());
  }
}

void LiveHub::Deliver(const Line& line, const std::string& id, UpLetter letter) {
  if (const Status* status = std::get_if<Status>(&letter)) {
    ValidateName(status->name, "its name");
    if (IdOf(status->name) != id) throw std::runtime_error("its name is not that of its topic");
    if (line.remote && !desks_.contains(id)) {
      if (desks_.size() >= kMostCameras)
        throw std::runtime_error("this hub has all the cameras that it can take");
      Seat({.name = status->name,
            .remote = true,
            .first_seen = std::min(clock_.Now(), Time(status->boot))},
           {});
    }
  }
  const auto desk = desks_.find(id);
  if (desk == desks_.end()) return;
  if (desk->second.record().remote != line.remote)
    throw std::runtime_error("a camera of this program has that name");
  std::visit([&](auto& content) { desk->second.Take(std::move(content)); }, letter);
}

void LiveHub::Refuse(const std::string& id, const std::string& cause) {
  ++refused_;
  if (complaining_.Due(clock_.Now()))
    log_(fmt::format("Ignored a message from {:.120?}: {}.", id, cause));
}

bool LiveHub::Teach() {
  std::unique_lock lock(mutex_);
  Desk* desk = nullptr;
  const Time now = clock_.Now();
  for (Desk& other : std::views::values(desks_)) {
    if (other.backlog().Ready(now) && !being_taught_.contains(&other) &&
        (desk == nullptr || other.backlog().DueAt(now) < desk->backlog().DueAt(now)))
      desk = &other;
  }
  if (desk == nullptr) return false;
  Question question;
  try {
    question = Unpack(desk->backlog()[0], kAddress);
  } catch (const std::runtime_error& error) {
    Refuse(desk->record().name, error.what());
    desk->Decline(std::nullopt);
    return true;
  }
  if (const Triage::Fate fate = desk->Judge(question); fate != Triage::Fate::kTeach) {
    desk->Decline(fate);
  } else {
    Ask(*desk, std::move(question), lock);
  }
  return true;
}

// The desk stands in for the camera on the loop's link, so it is the desk that tracks.
void LiveHub::Ask(Desk& desk, Question question, std::unique_lock<std::mutex>& lock) {
  const std::string& name = desk.record().name;
  LocalLink link;
  Hub hub(teacher_, wanted_, link);
  CameraEnd& camera = link.Connect(kAddress);
  hub.Enrol(kAddress, desk.learns() ? trainer_.StandInFor(name) : nullptr, desk.zoning());
  camera.Send(question);
  const int64_t zone_edits = zone_edits_;
  const bool test_first = desk.backlog().NeedsTeacherTest();
  being_taught_.insert(&desk);
  lock.unlock();
  const std::optional<bool> passed =
      test_first ? std::optional(PassesTest(teacher_)) : std::nullopt;
  hub.Poll();
  lock.lock();
  being_taught_.erase(&desk);
  const Answer answer = std::get<Answer>(camera.Receive().value());
  teacher_s_ += hub.costs().teacher_s;
  teacher_trouble_ = hub.TakeFailure(kAddress).value_or("");
  if (zone_edits != zone_edits_) return;  // It is asked again, under the new zones.
  if (answer.failed) {
    // The next answer may clear the problem before Attend() has logged it.
    if (passed.value_or(false) && blaming_.Due(clock_.Now())) {
      log_(fmt::format("{}: the teacher answers other pictures, but fails on the frame at {}: {}.",
                       name, FormatUtc(question.view->time), teacher_trouble_));
    }
    desk.NoteFailure(passed);
    return;
  }

  const Census& tally = desk.tally();
  trainer_.NoteCounts(
      name,
      {.analysed = tally.counts().analysed, .taught = tally.taught() + 1, .audit = tally.audit()});
  camera.Send(TrackUpdate{.id = question.id, .changes = desk.Follow(question, answer.findings)});
  hub.Poll();
  desk.Conclude(hub.TakeLog(kAddress).at(0));
}

std::vector<std::string> LiveHub::Problems() {
  std::vector<std::string> problems = {journal_.trouble(), archive_.Trouble(),
                                       announcer_.Trouble()};
  if (!teacher_trouble_.empty())
    problems.push_back(fmt::format("The teacher failed: {}.", teacher_trouble_));
  std::erase(problems, "");
  return problems;
}

HubReport LiveHub::Report(bool with_blind) {
  const std::scoped_lock lock(mutex_);
  HubReport report{.name = live_.sensor.hub,
                   .teacher = teacher_.name(),
                   .now = clock_.Now(),
                   .problems = Problems(),
                   .stored_bytes = archive_.bytes(),
                   .limit_bytes = static_cast<int64_t>(live_.keep_gb * kBytesPerGb),
                   .keep_days = live_.keep_days,
                   .refused = refused_,
                   .teacher_s = teacher_s_};
  if (buses_.broker != nullptr && !buses_.broker->trouble().empty())
    report.problems.push_back(buses_.broker->trouble());
  if (!journal_.notice().empty()) report.notices.push_back(journal_.notice());
  for (const Term& term : terms_) report.find.push_back(term.name);
  for (int label = 0; label < std::ssize(wanted_.labels()); ++label) {
    if (wanted_.Covers(label)) report.labels.push_back(wanted_.labels()[label].name);
  }
  for (const Desk& desk : std::views::values(desks_)) {
    report.cameras.push_back(desk.Report());
    if (!with_blind) continue;
    report.cameras.back().blind = desk.Blind();
    report.cameras.back().naps = desk.Naps();
  }
  return report;
}

std::vector<LiveEvent> LiveHub::Events(const EventQuery& query) {
  const std::scoped_lock lock(mutex_);
  return journal_.List(query);
}

std::optional<Glimpse> LiveHub::Picture(const std::string& camera_id) {
  const std::scoped_lock lock(mutex_);
  return desks_.at(camera_id).LatestPicture();
}

void LiveHub::EditZones(const std::string& camera_id, std::optional<std::vector<Zone>> zones) {
  const std::scoped_lock lock(mutex_);
  desks_.at(camera_id).EditZones(std::move(zones));
  ++zone_edits_;
  journal_.Flush();
}

void LiveHub::RemoveCamera(const std::string& camera_id) {
  const std::scoped_lock lock(mutex_);
  Desk& desk = desks_.at(camera_id);
  if (!desk.record().remote || desk.online() || desk.backlog().size() > 0) {
    throw std::invalid_argument("only a remote camera that is offline can be removed");
  }
  desk.Retire();
  journal_.RemoveCamera(desk.record().name);
  journal_.Flush();
  trainer_.Dismiss(desk.record().name);
  announcer_.Remove(camera_id);
  desks_.erase(camera_id);
}

}  // namespace eyelid
