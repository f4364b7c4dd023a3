#include "run/dashboard/metrics.h"

#include <prometheus/metric_family.h>
#include <prometheus/text_serializer.h>

#include <map>

namespace eyelid::run {
namespace {

using prometheus::MetricType;

class Families {
 public:
  // A name that ends in _total is a counter. `camera` is null for a metric of the whole hub.
  template <typename Number>
  void Add(const CameraReport* camera, const std::string& name, const char* help, Number number) {
    prometheus::MetricFamily& family = families_[name];
    family.name = "eyelid_" + name;
    family.help = help;
    family.type = name.ends_with("_total") ? MetricType::Counter : MetricType::Gauge;
    prometheus::ClientMetric& metric = family.metric.emplace_back();
    metric.counter.value = metric.gauge.value = static_cast<double>(number);
    if (camera != nullptr) metric.label = {{.name = "camera", .value = camera->name}};
  }

  [[nodiscard]] std::string Text() const {
    std::vector<prometheus::MetricFamily> list;
    list.reserve(families_.size());
    for (const auto& [name, family] : families_) list.push_back(family);
    return prometheus::TextSerializer().Serialize(list);
  }

 private:
  std::map<std::string, prometheus::MetricFamily> families_;
};

}  // namespace

std::string Metrics(const HubReport& hub) {
  Families families;
  families.Add(nullptr, "problems", "Things that are wrong with the hub", hub.problems.size());
  families.Add(nullptr, "stored_bytes", "Of events' pictures and clips", hub.stored_bytes);
  families.Add(nullptr, "messages_refused_total", "That were damaged or made no sense",
               hub.refused);
  families.Add(nullptr, "teacher_seconds_total", "Spent in the teacher", hub.teacher_s);
  for (const CameraReport& camera : hub.cameras) {
    const auto add = [&](const char* name, const char* help, auto number) {
      families.Add(&camera, name, help, number);
    };
    const CameraCounts& counts = camera.stats.counts();
    const pipeline::AuditCounts audit = camera.stats.audit();
    Time blind{};
    for (const TimeSpan& span : camera.blind_periods) blind += span.Length();
    add("camera_online", "Whether it is watching, or asleep as it should be",
        IsWorking(camera.state));
    add("camera_behind", "Whether its frames have waited too long for the teacher", camera.behind);
    if (const std::optional<addons::WakeReport>& wake = camera.wake) {
      add("camera_asleep", "Whether it is", camera.state == CameraState::kAsleep);
      add("asleep_seconds_total", "Since the camera started", Seconds(wake->asleep));
      add("wakes_total", "Since the camera started", wake->wakes);
      add("readings_total", "Of its tags, that were used", wake->readings.taken);
      add("readings_ignored_total", "Malformed, stale, duplicate or impossible",
          wake->readings.Ignored());
    }
    add("gate_filtering", "Whether its gate chooses alone",
        camera.mode == pipeline::GateMode::kLearned &&
            camera.fail_open == pipeline::FailOpenReason::kNone);
    add("gates_trained_total", "Trainings", camera.gates_trained);
    add("frames_analysed_total", "That the camera looked at", counts.analysed);
    add("frames_taught_total", "That the teacher saw", camera.stats.taught());
    add("frames_dropped_total", "That were meant for the teacher and never reached it",
        counts.dropped);
    add("frames_waiting", "For the teacher", camera.waiting);
    add("lag_seconds", "The age of the oldest frame that waits", Seconds(camera.lag));
    add("blind_seconds", "In the last 24 hours", Seconds(blind));
    add("stream_bytes_total", "Of video that came to the camera", counts.stream_bytes);
    add("sent_bytes_total", "From the camera to the hub", counts.sent_bytes);
    add("events_total", "Confirmed", camera.events);
    add("audits_total", "Random checks of skipped frames", audit.checked);
    add("audit_misses_total", "Those that held a subject", audit.occupied);
    add("missed_share_bound", "Of skipped time, at 95% confidence", audit.MissedShareBound());
  }
  return families.Text();
}

}  // namespace eyelid::run
