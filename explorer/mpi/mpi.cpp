// The part of a Cluster that calls MPI. A build without MPI has without_mpi.cpp in its place.
#include "mpi/mpi.hpp"

#include <sys/resource.h>

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>
#include <optional>
#include <string_view>

#include "base/pages.hpp"
#include "base/quantities.hpp"
#include "machine/resources.hpp"
#include "machine/slurm.hpp"
#include "mpi/cluster.hpp"
#include "mpi/seal.hpp"
#include "mpi/waiting.hpp"

namespace antipode {
namespace {

MPI_Comm world_communicator = MPI_COMM_NULL;
MPI_Comm host_communicator = MPI_COMM_NULL;

bool was_launched() {
  constexpr std::array kLauncherVariables{"OMPI_COMM_WORLD_SIZE", "PMIX_RANK", "PMI_RANK",
                                          "PMI_FD"};
  return slurm_started_peers() || std::ranges::any_of(kLauncherVariables, [](const char* name) {
           return std::getenv(name);
         });
}

// Without a launcher there are no peers, and Open MPI need not start a daemon or probe networks.
void prepare_lone_start() {
  setenv("OMPI_MCA_ess_singleton_isolated", "1", 0);
  // Such runs would share one session directory, which each removes from under the others.
  setenv("OMPI_MCA_orte_create_session_dirs", "0", 0);
  setenv("OMPI_MCA_pml", "ob1", 0);
  setenv("OMPI_MCA_btl", "self", 0);
}

// Nor need it probe them for ranks that are all on one host, which takes longer than most searches.
void prepare_start_on_one_host() {
  const char* all = std::getenv("OMPI_COMM_WORLD_SIZE");
  const char* here = std::getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
  if (all != nullptr && here != nullptr && std::string_view(all) == here)
    setenv("OMPI_MCA_pml", "ob1", 0);
}

void reduce(void* values, std::size_t count, MPI_Datatype type, MPI_Op operation) {
  if (kSimulated) {  // where the nonblocking form is a message between every pair of ranks
    MPI_Allreduce(MPI_IN_PLACE, values, mpi_count(count, "sum"), type, operation,
                  world_communicator);
    return;
  }
  complete([&](MPI_Request* request) {
    MPI_Iallreduce(MPI_IN_PLACE, values, mpi_count(count, "sum"), type, operation,
                   world_communicator, request);
  });
}

int rank_among(MPI_Comm among) {
  int rank = 0;
  MPI_Comm_rank(among, &rank);
  return rank;
}

// By rank, and empty off rank 0.
std::vector<std::string> gather_among(MPI_Comm among, std::string bytes) {
  int ranks = 0;
  MPI_Comm_size(among, &ranks);
  seal(bytes);
  const int own = mpi_count(bytes.size(), "gather");
  std::vector<int> counts(rank_among(among) == 0 ? ranks : 0);
  complete([&](MPI_Request* request) {
    MPI_Igather(&own, 1, MPI_INT, counts.data(), 1, MPI_INT, 0, among, request);
  });
  std::vector<int> offsets;
  std::size_t total = 0;
  for (const int count : counts) {
    offsets.push_back(mpi_count(total, "gather"));
    total += count;
  }
  std::string joined(total, '\0');
  complete([&](MPI_Request* request) {
    MPI_Igatherv(bytes.data(), own, MPI_BYTE, joined.data(), counts.data(), offsets.data(),
                 MPI_BYTE, 0, among, request);
  });
  std::vector<std::string> parts;
  parts.reserve(counts.size());
  for (int r = 0; r < std::ssize(counts); ++r)
    parts.emplace_back(
        unseal(std::string_view(joined).substr(offsets[r], counts[r]), Rank{r}, Rank{0}));
  return parts;
}

std::string broadcast_among(MPI_Comm among, std::string bytes, int from) {
  const auto send = [&](void* data, std::size_t length) {
    complete([&](MPI_Request* request) {
      MPI_Ibcast(data, mpi_count(length, "broadcast"), MPI_BYTE, from, among, request);
    });
  };
  if (rank_among(among) == from) seal(bytes);
  std::size_t length = bytes.size();
  send(&length, sizeof length);
  bytes.resize(length);
  send(bytes.data(), length);
  bytes.resize(unseal(bytes, Rank{from}, Rank{rank_among(among)}).size());
  return bytes;
}

// Through rank 0, since MPI_Iallgather sends a message between every pair of ranks.
std::vector<std::string> all_gather_among(MPI_Comm among, const std::string& bytes) {
  std::string joined;
  for (const std::string& part : gather_among(among, bytes)) {
    const std::size_t length = part.size();
    joined.append(reinterpret_cast<const char*>(&length), sizeof length).append(part);
  }
  joined = broadcast_among(among, std::move(joined), 0);
  std::vector<std::string> parts;
  for (std::size_t at = 0, length = 0; at < joined.size(); at += sizeof length + length) {
    std::memcpy(&length, &joined[at], sizeof length);
    parts.push_back(joined.substr(at + sizeof length, length));
  }
  return parts;
}

// ANTIPODE_SHARED_MEMORY=0 makes nodes of one rank. Tests make larger ones with a number above 1.
int most_ranks_on_node() {
  const char* setting = std::getenv("ANTIPODE_SHARED_MEMORY");
  const std::uint64_t most = parse_count(setting == nullptr ? "1" : setting).value_or(1);
  return most == 1 ? INT_MAX : static_cast<int>(std::clamp<std::uint64_t>(most, 1, INT_MAX));
}

// Whether this rank can map the memory of every other rank on its host. Ranks in containers of
// their own may not.
bool can_share_memory() {
  bool can = most_ranks_on_node() > 1 && !slurm_counts_shared_pages_again();
  // Limits on files and on addresses would count the shared pages.
  for (const auto resource : {RLIMIT_FSIZE, RLIMIT_AS}) {
    rlimit limit{};
    can = can && getrlimit(resource, &limit) == 0 && limit.rlim_cur == RLIM_INFINITY;
  }
  std::optional<Pages> own;
  try {
    if (can) own = Pages::shared(1);
  } catch (const Error&) {
    can = false;
  }
  for (const std::string& key : all_gather_among(host_communicator, own ? own->key() : "")) {
    try {
      if (can) Pages::borrow(key);
    } catch (const Error&) {
      can = false;
    }
  }
  all_gather_among(host_communicator, "");  // all have tried before `own` goes
  return can;
}

}  // namespace

MPI_Comm communicator() {
  Cluster::world();
  return world_communicator;
}

void wait_for(MPI_Request* requests, std::size_t count) {
  if (kSimulated) MPI_Waitall(mpi_count(count, "requests"), requests, MPI_STATUSES_IGNORE);
  const NoYield no_yield;
  for (Backoff backoff; !kSimulated; backoff.pause()) {
    int done = 0;
    MPI_Testall(mpi_count(count, "requests"), requests, &done, MPI_STATUSES_IGNORE);
    if (done != 0) return;
  }
}

std::string mpi_library() {
  std::string text(MPI_MAX_LIBRARY_VERSION_STRING + 1, '\0');
  int length = 0;
  MPI_Get_library_version(text.data(), &length);
  text.resize(text.find_first_of(std::string_view(",\n\0", 3)));
  std::ranges::replace(text, '\t', ' ');
  return text;
}

bool Cluster::started() { return world_communicator != MPI_COMM_NULL; }

Cluster::Cluster(bool with_mpi) {
  if (!with_mpi) return;
  int running = 0;
  MPI_Initialized(&running);
  owns_mpi_ = running == 0;
  if (owns_mpi_) {
    // With this variable, Open MPI takes any step of a Slurm job for a launcher, and aborts if it
    // finds none. So it is hidden while a lone process starts.
    constexpr const char* kNodeList = "SLURM_NODELIST";
    std::optional<std::string> hidden;
    if (!was_launched()) {
      prepare_lone_start();
      if (const char* nodes = std::getenv(kNodeList)) hidden = nodes;
      unsetenv(kNodeList);
    }
    prepare_start_on_one_host();
    // Open MPI's writes may read and write back the gaps between them. Before 4.1.7 and 5.0.6, or
    // where locks do not reach other nodes, that can undo another rank's write.
    setenv("OMPI_MCA_fbtl_posix_write_datasieving", "0", 0);
    // MPI would load every OpenCL driver to look at it, and some of those take over signals.
    setenv("HWLOC_COMPONENTS", "-opencl", 0);
    int provided = 0;
    MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
    if (hidden) setenv(kNodeList, hidden->c_str(), 1);
  }
  MPI_Comm_dup(MPI_COMM_WORLD, &world_communicator);
  MPI_Comm_set_errhandler(world_communicator, MPI_ERRORS_ARE_FATAL);
  MPI_Comm_split_type(world_communicator, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL,
                      &host_communicator);
  const int rank = rank_among(world_communicator);
  MPI_Comm_size(world_communicator, &size_);
  rank_ = Rank{rank};
  if (size_ == 1) return;

  // Nodes are numbered in the order of their first ranks.
  const int on_host = rank_among(host_communicator);
  const int most = any(!can_share_memory()) ? 1 : most_ranks_on_node();
  const std::string first = all_gather_on_host(std::to_string(rank))[on_host - on_host % most];
  nodes_.clear();
  node_count_ = 0;
  for (const std::string& text : all_gather(first)) {
    const auto leader = static_cast<std::size_t>(std::stoi(text));
    nodes_.push_back(leader == nodes_.size() ? node_count_++ : nodes_[leader]);
  }
}

Cluster::~Cluster() {
  int ended = 0;
  if (owns_mpi_) MPI_Finalized(&ended);
  if (owns_mpi_ && ended == 0) MPI_Finalize();
}

void Cluster::abort(ExitCode code) const {
  if (size_ > 1) MPI_Abort(world_communicator, raw(code));
  std::_Exit(raw(code));
}

void Cluster::barrier() const { any(false); }

void Cluster::sum(std::span<std::uint64_t> values) const {
  if (size_ > 1) reduce(values.data(), values.size(), MPI_UINT64_T, MPI_SUM);
}

std::uint64_t Cluster::max(std::uint64_t value) const {
  // As signed numbers in the same order: some MPI libraries compare unsigned ones wrongly.
  constexpr std::uint64_t kSign = std::uint64_t{1} << 63;
  value ^= kSign;
  if (size_ > 1) reduce(&value, 1, MPI_INT64_T, MPI_MAX);
  return value ^ kSign;
}

void Cluster::mean(std::span<double> values) const {
  if (size_ > 1) reduce(values.data(), values.size(), MPI_DOUBLE, MPI_SUM);
  for (double& value : values) value /= size_;
}

std::string Cluster::broadcast(std::string bytes, Rank from) const {
  if (size_ == 1) return bytes;
  return broadcast_among(world_communicator, std::move(bytes), raw(from));
}

std::vector<std::string> Cluster::gather(const std::string& bytes) const {
  return size_ == 1 ? std::vector{bytes} : gather_among(world_communicator, bytes);
}

std::vector<std::string> Cluster::all_gather(const std::string& bytes) const {
  return size_ == 1 ? std::vector{bytes} : all_gather_among(world_communicator, bytes);
}

std::vector<std::string> Cluster::all_gather_on_host(const std::string& bytes) const {
  return size_ == 1 ? std::vector{bytes} : all_gather_among(host_communicator, bytes);
}

}  // namespace antipode
