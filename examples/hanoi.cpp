// The Towers of Hanoi on four pegs: how far is each arrangement from a full tower?
//
//   hanoi 10                            ten discs, on all cores
//   mpirun -np 4 hanoi 14 checkpoints   on four ranks; the same command resumes after a stop

#include <antipode/antipode.hpp>
#include <array>
#include <boost/serialization/vector.hpp>
#include <cstdint>
#include <cstdlib>
#include <string>
#include <vector>

constexpr std::uint8_t kPegs = 4;

struct Towers {
  std::vector<std::uint8_t> pegs;  // of each disc, smallest first

  template <class Archive>
  void serialize(Archive& archive, unsigned /*version*/) {
    archive & pegs;
  }
};

// A disc may go from one peg to another if neither holds a smaller one.
std::vector<Towers> successors(const Towers& towers) {
  std::vector<Towers> result;
  std::array<bool, kPegs> holds_smaller{};
  for (std::size_t disc = 0; disc < towers.pegs.size(); ++disc) {
    const std::uint8_t from = towers.pegs[disc];
    if (holds_smaller[from]) continue;
    holds_smaller[from] = true;
    for (std::uint8_t to = 0; to < kPegs; ++to) {
      if (!holds_smaller[to]) result.emplace_back(towers).pegs[disc] = to;
    }
  }
  return result;
}

int main(int argc, char** argv) {
  return antipode::run_main([&] {
    const int discs = argc > 1 ? std::atoi(argv[1]) : 0;
    if (discs < 1 || discs > 31 || argc > 3) {
      throw antipode::Error(antipode::ExitCode::kBadInput,
                            "usage: hanoi DISCS [CHECKPOINT_DIRECTORY], with 1 to 31 discs");
    }
    const Towers start{std::vector<std::uint8_t>(discs, 0)};
    antipode::explore(std::vector{start}, successors,
                      {.name = "hanoi-" + std::to_string(discs),
                       .undirected = true,
                       .checkpoint = argc > 2 ? argv[2] : ""});
  });
}
