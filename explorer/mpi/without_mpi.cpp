// A Cluster and a Pusher for a build without MPI, such as the wheel's. There is one rank, so every
// collective returns what it was given.

#include <cstdlib>

#include "mpi/cluster.hpp"
#include "mpi/exchange.hpp"
#include "mpi/pusher.hpp"

namespace antipode {

std::string mpi_library() { return "without MPI"; }

bool Cluster::started() { return false; }
Cluster::Cluster(bool /*with_mpi*/) {}
Cluster::~Cluster() = default;
void Cluster::abort(ExitCode code) const { std::_Exit(raw(code)); }

void Cluster::barrier() const {}
void Cluster::sum(std::span<std::uint64_t> /*values*/) const {}
std::uint64_t Cluster::max(std::uint64_t value) const { return value; }
void Cluster::mean(std::span<double> /*values*/) const {}
std::string Cluster::broadcast(std::string bytes, Rank /*from*/) const { return bytes; }
std::vector<std::string> Cluster::gather(const std::string& bytes) const { return {bytes}; }
std::vector<std::string> Cluster::all_gather(const std::string& bytes) const { return {bytes}; }
std::vector<std::string> Cluster::all_gather_on_host(const std::string& bytes) const {
  return {bytes};
}

std::unique_ptr<Exchange> Exchange::make(const Cluster& /*cluster*/) {
  return std::make_unique<LoneExchange>();
}

// One rank has nobody to push to, so it makes no Pusher.
std::unique_ptr<Pusher> Pusher::make(const Cluster&, int, Limits) { std::abort(); }

}  // namespace antipode
