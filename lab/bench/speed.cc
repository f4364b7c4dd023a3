// Times each stage, and whole scans, against other programs and libraries that do the same work.

#include "lab/bench/bench_main.h"
#include "lab/bench/speed/parts.h"

namespace eyelid::lab {
namespace {

// The arguments are the folder of footage, the program, DVR-Scan, a Python with transformers, its
// script, and then the parts to measure if not all.
bool Measure(Arguments arguments) {
  const Setting setting{arguments[0], arguments[1], arguments[2], {arguments[3], arguments[4]}};
  bool met = true;
  // Scans come first: a child's peak memory is never less than this program's own so far.
  for (const auto& [name, measure] : {std::pair("warm", MeasureWarmScans),
                                      {"cold", MeasureColdScans},
                                      {"training", MeasureTraining},
                                      {"gate", MeasureGatePass},
                                      {"frame", MeasureQuietFrame},
                                      {"teacher", MeasureTeacherCall},
                                      {"skim", MeasureSkimming}}) {
    if (!IsChosen(name, arguments.subspan(5))) continue;
    fmt::print("\n## {}\n\n", name);
    met = measure(setting) && met;
  }
  return met;
}

}  // namespace
}  // namespace eyelid::lab

int main(int argc, char** argv) { return eyelid::lab::BenchMain(argc, argv, eyelid::lab::Measure); }
