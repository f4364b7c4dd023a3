// Measures live cameras, with the same hub and camera loops as `watch`, `hub` and `eyelid-camera`.

#include <fmt/format.h>

#include "lab/bench/bench_main.h"
#include "lab/bench/live/setup.h"

namespace eyelid::lab {
namespace {

// The arguments are the three paths of LiveSetup, then the parts to measure if not all.
bool Measure(Arguments arguments) {
  const LiveSetup setup{
      .footage = arguments[0], .camera_program = arguments[1], .mosquitto = arguments[2]};
  bool all_met = true;
  // The simulated day runs first, since it measures this process's memory.
  for (const auto& [name, measure] : {std::pair("day", &MeasureDay),
                                      {"fleet", &MeasureFleet},
                                      {"house", &MeasureHouse},
                                      {"cold", &MeasureCold},
                                      {"camera", &MeasureCamera}}) {
    if (!IsChosen(name, arguments.subspan(3))) continue;
    const bool met = measure(setup);
    fmt::print("{}\n", met ? "" : "FALLS SHORT\n");
    all_met = all_met && met;
  }
  return all_met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
