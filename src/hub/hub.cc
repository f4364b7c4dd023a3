#include "hub/hub.h"

#include <algorithm>
#include <deque>
#include <stdexcept>
#include <utility>

#include "hub/close_look.h"

namespace eyelid {
namespace {

// Answers whose track update has not come after this many others will never get one.
constexpr size_t kMostAwaited = 64;

}  // namespace

// All that the hub keeps for one camera.
struct Hub::Pupil {
  struct Awaited {
    Question question;  // Without its picture.
    Observation observation;
  };

  Zoning zoning;
  std::unique_ptr<Learner> learner;
  int gate_version = 0;
  std::map<uint64_t, uint64_t> next_sequence_by_boot;
  std::deque<Awaited> awaited;
  std::vector<Observation> log;
  std::span<const Observation> first_pass;
  std::map<Time, std::vector<Detection>> primed;
  std::optional<std::string> failure;
};

Hub::Hub(Teacher& teacher, const Wanted& wanted, HubEnd& link)
    : teacher_(teacher), wanted_(wanted), link_(link) {}
Hub::~Hub() = default;

Hub::Pupil& Hub::PupilFor(const std::string& camera) {
  std::unique_ptr<Pupil>& pupil = pupils_[camera];
  if (!pupil) pupil = std::make_unique<Pupil>();
  return *pupil;
}

void Hub::Enrol(const std::string& camera, std::unique_ptr<Learner> learner, Zoning zoning) {
  Pupil& pupil = PupilFor(camera);
  pupil.zoning = std::move(zoning);
  pupil.learner = std::move(learner);
  if (pupil.learner) Issue(camera, pupil.learner->gate());
}

void Hub::Forget(const std::string& camera) { pupils_.erase(camera); }

void Hub::Issue(const std::string& camera, std::optional<Gate> gate) {
  if (!gate) return;
  link_.Send(GateUpdate{
      .camera = camera, .version = ++PupilFor(camera).gate_version, .gate = std::move(*gate)});
}

bool Hub::Poll() {
  bool received = false;
  while (const std::optional<ToHub> message = link_.Receive()) {
    received = true;
    std::visit([this](const auto& content) { Handle(content); }, *message);
  }
  return received;
}

Observation Hub::Teach(const Question& question, Pupil& pupil) {
  if (question.grounds.reason == Reason::kRepeat) {
    const auto earlier =
        std::ranges::lower_bound(pupil.first_pass, question.view->time, {}, &Observation::time);
    if (earlier == pupil.first_pass.end()) throw std::runtime_error("it changed during the scan");
    return *earlier;
  }
  const Stopwatch stopwatch(costs_.teacher_s);
  const Query query{.picture = question.picture.get(),
                    .source = question.source,
                    .frame_number = question.frame_number,
                    .time = question.view->time};
  Observation observation{{}, question.grounds, query.time, query.frame_number};
  std::vector<Finding>& findings = observation.findings;
  auto ready = pupil.primed.extract(query.time);
  for (const Detection& detection : ready ? std::move(ready.mapped()) : teacher_.Detect(query))
    findings.push_back(pupil.zoning.Judge(wanted_.Judge(detection)));
  if (question.lingering && teacher_.sees() && Unaccounted(*question.lingering, findings)) {
    for (const Finding& finding : LookClosely(teacher_, wanted_, query, *question.lingering)) {
      findings.push_back(pupil.zoning.Judge(finding));
    }
    ++costs_.close_looks;
  }
  ++costs_.frames_taught;
  return observation;
}

void Hub::Handle(const Question& question) {
  Pupil& pupil = PupilFor(question.id.camera);
  uint64_t& next_sequence = pupil.next_sequence_by_boot[question.id.boot];
  if (question.id.sequence < next_sequence) return;  // Delivered twice.
  next_sequence = question.id.sequence + 1;

  Answer answer{.id = question.id};
  try {
    Pupil::Awaited& awaited = pupil.awaited.emplace_back(question, Teach(question, pupil));
    awaited.question.picture.reset();
    answer.findings = awaited.observation.findings;
    if (pupil.awaited.size() > kMostAwaited) pupil.awaited.pop_front();
  } catch (const std::exception& error) {
    pupil.failure = error.what();
    answer.failed = true;
  }
  link_.Send(std::move(answer));
}

void Hub::Handle(const TrackUpdate& update) {
  Pupil& pupil = PupilFor(update.id.camera);
  const auto match = std::ranges::find(
      pupil.awaited, update.id, [](const Pupil::Awaited& awaited) { return awaited.question.id; });
  if (match == pupil.awaited.end()) return;
  Observation& observation = pupil.log.emplace_back(std::move(match->observation));
  static_cast<TrackChanges&>(observation) = update.changes;
  for (Sighting& sighting : observation.sightings) {
    for (Waypoint& waypoint : sighting.approach) {
      const Finding there{
          {sighting.label, sighting.score, waypoint.box}, sighting.kind, sighting.verdict};
      waypoint.zones = pupil.zoning.Judge(there).zones;
    }
  }
  const Question question = std::move(match->question);
  pupil.awaited.erase(match);
  if (!pupil.learner || question.grounds.reason == Reason::kRepeat) return;

  const Stopwatch stopwatch(costs_.learning_s);
  Issue(update.id.camera, pupil.learner->Learn({observation, question.view, question.quarters}));
}

void Hub::Handle(const PhaseEnd& end) {
  const Stopwatch stopwatch(costs_.learning_s);
  if (const auto& learner = PupilFor(end.camera).learner)
    Issue(end.camera, learner->EndPhase(end.phase));
}

void Hub::Mend(const std::string& camera) {
  const Stopwatch stopwatch(costs_.learning_s);
  if (const auto& learner = PupilFor(camera).learner) Issue(camera, learner->Mend());
}

void Hub::Remind(const std::string& camera, std::span<const Observation> first_pass) {
  PupilFor(camera).first_pass = first_pass;
}

void Hub::Prime(const std::string& camera, Time time, std::vector<Detection> detections) {
  PupilFor(camera).primed[time] = std::move(detections);
}

void Hub::Unprime(const std::string& camera) { PupilFor(camera).primed.clear(); }

std::vector<Observation> Hub::TakeLog(const std::string& camera) {
  return std::exchange(PupilFor(camera).log, {});
}

std::optional<std::string> Hub::TakeFailure(const std::string& camera) {
  return std::exchange(PupilFor(camera).failure, std::nullopt);
}

const Learner* Hub::LearnerOf(const std::string& camera) const {
  const auto pupil = pupils_.find(camera);
  return pupil != pupils_.end() ? pupil->second->learner.get() : nullptr;
}

}  // namespace eyelid
