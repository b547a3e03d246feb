#pragma once

namespace limno {

class Database;

inline constexpr int store_format_version = 2;

/// Makes the tables of a new store, or brings an older one up to date in one transaction. A connection that only reads
/// leaves the file as it is, and sees an older format through views. docs/store-file.md describes the tables.
void prepare_schema(Database& database);

}  // namespace limno
