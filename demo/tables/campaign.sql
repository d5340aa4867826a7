-- The files of gs://campaign-funding as tables. The tutorial's own dataset is left for its reader.
CREATE SCHEMA IF NOT EXISTS campaign OPTIONS (description = 'Made-up campaign finance');

CREATE OR REPLACE EXTERNAL TABLE campaign.transactions (
  CMTE_ID STRING, AMNDT_IND STRING, RPT_TP STRING, TRANSACTION_PGI STRING, IMAGE_NUM STRING,
  TRANSACTION_TP STRING, ENTITY_TP STRING, NAME STRING, CITY STRING, STATE STRING,
  ZIP_CODE STRING, EMPLOYER STRING, OCCUPATION STRING, TRANSACTION_DT STRING,
  TRANSACTION_AMT FLOAT64, OTHER_ID STRING, TRAN_ID STRING, FILE_NUM STRING, MEMO_CD STRING,
  MEMO_TEXT STRING, SUB_ID STRING
) OPTIONS (
  description = 'Made-up transactions', format = 'CSV', field_delimiter = '|', quote = '',
  uris = ['gs://campaign-funding/indiv*.txt']
);

CREATE OR REPLACE EXTERNAL TABLE campaign.candidates (
  CAND_ID STRING, CAND_NAME STRING, CAND_PTY_AFFILIATION STRING, CAND_ELECTION_YR STRING,
  CAND_OFFICE_ST STRING, CAND_OFFICE STRING, CAND_OFFICE_DISTRICT STRING, CAND_ICI STRING,
  CAND_STATUS STRING, CAND_PCC STRING, CAND_ST1 STRING, CAND_ST2 STRING, CAND_CITY STRING,
  CAND_ST STRING, CAND_ZIP STRING
) OPTIONS (
  description = 'Made-up candidates', format = 'CSV', field_delimiter = '|', quote = '',
  uris = ['gs://campaign-funding/cn*.txt']
);

CREATE OR REPLACE EXTERNAL TABLE campaign.committees (
  CMTE_ID STRING, CMTE_NM STRING, TRES_NM STRING, CMTE_ST1 STRING, CMTE_ST2 STRING,
  CMTE_CITY STRING, CMTE_ST STRING, CMTE_ZIP STRING, CMTE_DSGN STRING, CMTE_TP STRING,
  CMTE_PTY_AFFILIATION STRING, CMTE_FILING_FREQ STRING, ORG_TP STRING, CONNECTED_ORG_NM STRING,
  CAND_ID STRING
) OPTIONS (
  description = 'Made-up committees', format = 'CSV', field_delimiter = '|', quote = '',
  uris = ['gs://campaign-funding/cm*.txt']
);

CREATE OR REPLACE EXTERNAL TABLE campaign.raw_party_codes (data STRING) OPTIONS (
  description = 'The lines of a made-up web page', format = 'CSV', field_delimiter = '`', quote = '',
  uris = ['gs://campaign-funding/party_codes.shtml']
);
