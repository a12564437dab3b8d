// A sparse search's table, which lists its states.
//
// Encoding: a state's key is its control value in two bytes, and then Model::token_bytes() for each
// token. The checksum of the key, modulo the strips, is its strip, and the checksum's high half,
// modulo the patterns, is its block. A block has a record for each of its states, in the order of
// their keys: the key, and then the depth in four bytes. A spool has the keys alone.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "puzzle/model.hpp"

namespace antipode {

void append_key(const Model& model, Control control, const Token* tokens, std::string& keys);
std::size_t key_bytes(const Model& model);
std::uint64_t strip_of_key(std::string_view key, std::uint64_t strips);

// The words of an index, in two steps, since the spool needs the strips before the states are
// counted.
std::vector<std::uint64_t> list_index_for(double expected_states);
void add_list_patterns(std::vector<std::uint64_t>& words, std::uint64_t states);

}  // namespace antipode
