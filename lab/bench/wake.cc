// Checks radio wake-up against its targets, with the same code as `eyelid wake simulate` and
// `replay`.

#include "lab/bench/bench_main.h"
#include "lab/bench/targets.h"
#include "lab/wake/wake_study.h"

namespace eyelid::lab {
namespace {

using Results = std::map<std::string, WakeScores>;

class Targets {
 public:
  // Selects the policy whose scores the following checks apply to.
  Targets& Of(const std::string& name, const Results& results, const std::string& policy) {
    table_.BeginRows(name, policy);
    scores_ = results.at(policy);
    return *this;
  }
  Targets& Accuracy(double min_value, double max_value = 1) {
    return Check("accuracy", scores_.Pooled().Accuracy(), min_value, max_value);
  }
  Targets& WorstRun(double min_value) {
    return Check("worst run's accuracy", scores_.Each(&WakeScore::Accuracy).at(0), min_value, 1);
  }
  Targets& Recall(double min_value) {
    return Check("recall", scores_.Pooled().Recall(), min_value, 1);
  }
  Targets& Energy(double max_value) {
    return Check("energy", scores_.Pooled().RelativeEnergy(), 0, max_value);
  }
  Targets& Confusion(double max_value) {
    return Check("confusion energy", scores_.Mean(&WakeScore::ConfusionEnergy), 0, max_value);
  }
  [[nodiscard]] bool all_met() const { return table_.all_met(); }

 private:
  Targets& Check(const char* measure, double figure, double min_value, double max_value) {
    table_.Check(measure, figure, min_value, max_value);
    return *this;
  }

  TargetTable table_{"Case", "Policy"};
  WakeScores scores_;
};

Results Simulated(const std::string& name, const std::vector<std::string>& chosen) {
  const auto cases = SimulatedCases();
  const World world = std::map(cases.begin(), cases.end()).at(name);
  std::vector<NamedPolicy> policies = WakePolicies(world);
  std::erase_if(policies,
                [&](const NamedPolicy& policy) { return !IsChosen(policy.name, chosen); });
  return Simulate(world, policies, {});
}

void MeasureSimulated(Targets& targets) {
  const Results published = Simulated("published", {"s2gpr", "gt", "eyelid"});
  targets.Of("published", published, "s2gpr").Accuracy(0.78, 0.86);
  targets.Of("published", published, "gt").Accuracy(0.93, 0.95);
  targets.Of("published", published, "eyelid")
      .Accuracy(0.90)
      .WorstRun(0.70)
      .Recall(0.88)
      .Confusion(0.11)
      .Energy(published.at("s2gpr").Pooled().RelativeEnergy());
  const auto of = [&](const char* name, const char* policy) -> Targets& {
    return targets.Of(name, Simulated(name, {policy}), policy);
  };
  of("trained by a sweep", "s2gpr").Accuracy(0.88, 0.91);
  of("latency 1 s", "eyelid").Accuracy(0.87);
  of("70% lost", "eyelid").Accuracy(0.89);
  for (const char* name : {"shift of -6 dB", "shift of +6 dB"})
    of(name, "eyelid").Accuracy(0.90).Recall(0.90);
}

void MeasureRecorded(const std::filesystem::path& folder, Targets& targets) {
  const std::vector<NamedPolicy> policies = WakePolicies({});
  for (const std::string name : {"office", "flat"}) {
    const RadioSite site(folder / name);
    const Results instant = Replay(site, policies, {});
    targets.Of(name, instant, "eyelid_own").Recall(0.90).Energy(0.36);
    targets.Of(name, instant, "eyelid").Accuracy(0.91).Recall(0.92).Energy(0.33);
    targets.Of(name + ", latency 1 s", Replay(site, policies, {.latency_s = 1}), "eyelid")
        .Recall(0.89)
        .Energy(0.40);
  }
}

// The argument, if there is one, is the folder of recordings.
bool Measure(Arguments arguments) {
  Targets targets;
  MeasureSimulated(targets);
  if (!arguments.empty()) MeasureRecorded(arguments[0], targets);
  return targets.all_met();
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
