// The members of BigQuery's resources that the console reads.

export interface Field {
  name: string;
  type: string;
  mode?: string;
  description?: string;
  fields?: Field[];
}

export interface Schema {
  fields?: Field[];
}

export type Cell = null | string | Row | { v: Cell }[];
export interface Row {
  f: { v: Cell }[];
}

export interface DatasetReference {
  projectId: string;
  datasetId: string;
}
export interface TableReference extends DatasetReference {
  tableId: string;
}
export interface RoutineReference extends DatasetReference {
  routineId: string;
}
export interface JobReference {
  projectId: string;
  jobId: string;
}

export interface Table {
  tableReference: TableReference;
  type: string;
  schema?: Schema;
  description?: string;
  labels?: Record<string, string>;
  location?: string;
  numRows?: string;
  numBytes?: string;
  creationTime?: string;
  lastModifiedTime?: string;
  expirationTime?: string;
  requirePartitionFilter?: boolean;
  timePartitioning?: { type: string; field?: string };
  rangePartitioning?: { field: string };
  clustering?: { fields: string[] };
  view?: { query: string; useLegacySql?: boolean };
  materializedView?: { query: string };
  externalDataConfiguration?: { sourceFormat: string; sourceUris: string[] };
}

export interface Routine {
  routineReference: RoutineReference;
  routineType: string;
  language?: string;
  description?: string;
  arguments?: { name?: string; dataType?: { typeKind: string } }[];
  returnType?: { typeKind: string };
  definitionBody?: string;
  lastModifiedTime?: string;
}

export interface QueryConfiguration {
  query: string;
  useLegacySql?: boolean;
  useQueryCache?: boolean;
  allowLargeResults?: boolean;
  destinationTable?: TableReference;
  writeDisposition?: string;
  userDefinedFunctionResources?: { inlineCode?: string }[];
  dremlinDialect?: string;
  dremlinVariables?: Record<string, string>;
  dremlinProfile?: boolean;
}

export interface PlanStep {
  name: string;
  rows: number;
  millis: number;
  inputs: number[];
}

export interface Job {
  jobReference: JobReference;
  configuration: {
    jobType: string;
    query?: QueryConfiguration;
    load?: { destinationTable: TableReference };
    copy?: { destinationTable: TableReference };
    extract?: { sourceTable: TableReference };
  };
  status: { state: string; errorResult?: { reason: string; message: string } };
  statistics: {
    creationTime: string;
    endTime?: string;
    totalBytesProcessed?: string;
    numChildJobs?: string;
    dremlinPlan?: PlanStep[];
    load?: { outputRows?: string; inputFileBytes?: string };
    query?: {
      statementType?: string;
      totalBytesBilled?: string;
      cacheHit?: boolean;
      numDmlAffectedRows?: string;
      referencedTables?: TableReference[];
      dremlinCharts?: { kind: string; title?: string; svg: string }[];
      dremlinPrints?: { title?: string; jobId?: string }[];
    };
  };
}
