// The options of datasets, tables, columns, routines and indexes: from OPTIONS(...), and back.
#pragma once

#include "warehouse/ddl/option_value.h"

namespace dremlin::warehouse::ddl {

// Each sets the options that are named, and throws for one that the object does not have.
void ApplyOptions(const Context& context, const sql::ast::Options& options, Dataset& dataset);
void ApplyOptions(const Context& context, const sql::ast::Options& options, Table& table);
void ApplyOptions(const Context& context, const sql::ast::Options& options, Field& field);
void ApplyOptions(const Context& context, const sql::ast::Options& options, Routine& routine);
void ApplyOptions(const Context& context, const sql::ast::Options& options, Index& index);

// The options that are set, as INFORMATION_SCHEMA shows them.
KeptOptions OptionsOf(const Dataset& dataset);
KeptOptions OptionsOf(const Table& table);
KeptOptions OptionsOf(const Field& field);
KeptOptions OptionsOf(const Routine& routine);

}  // namespace dremlin::warehouse::ddl
