-- Exercises SQLite on a database file: b-trees, the pager, sorting, joins, window functions,
-- triggers, JSON, dates and number formatting.
PRAGMA synchronous = OFF;
PRAGMA cache_size = 500;
PRAGMA foreign_keys = ON;

CREATE TABLE customer(id INTEGER PRIMARY KEY, name TEXT UNIQUE, region INT, credit REAL);
CREATE TABLE purchase(id INTEGER PRIMARY KEY, customer INT REFERENCES customer ON DELETE CASCADE,
                      item TEXT, amount INT, day TEXT, note BLOB);
CREATE TABLE audit(what TEXT, total INT, PRIMARY KEY(what)) WITHOUT ROWID;

BEGIN;
WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 5000)
INSERT INTO customer SELECT i, printf('%s-%05x', char(65 + i % 26, 97 + i % 7), i * 7919 % 100003), i % 17, i * 0.25 FROM n;
WITH RECURSIVE n(i, r) AS (SELECT 1, 42 UNION ALL SELECT i + 1, (r * 1103515245 + 12345) % 2147483648 FROM n WHERE i < 80000)
INSERT INTO purchase SELECT i, 1 + r / 7 % 5000, 'item ' || (r / 13 % 900), r / 101 % 10000,
                            date('2020-01-01', '+' || (r / 17 % 1500) || ' days'), zeroblob(r % 60) FROM n;
CREATE INDEX by_customer ON purchase(customer, day);
CREATE INDEX by_item ON purchase(item COLLATE NOCASE, amount DESC);
COMMIT;
ANALYZE;

SELECT region, count(*), sum(amount), printf('%.4f', avg(amount)), min(day), max(name)
FROM purchase JOIN customer ON customer.id = purchase.customer GROUP BY region ORDER BY 3 DESC;
SELECT strftime('%Y-%m', day) AS month, count(DISTINCT item), max(amount) FROM purchase GROUP BY month HAVING month LIKE '2021%';
SELECT count(*) FROM purchase WHERE item LIKE '%1_3%' OR day GLOB '202[23]-0[1-4]-?7';
SELECT sum(running % 1000), max(place) FROM (
  SELECT sum(amount) OVER (PARTITION BY item ORDER BY id ROWS 5 PRECEDING) AS running,
         rank() OVER (PARTITION BY customer ORDER BY amount) AS place FROM purchase WHERE id % 3 = 0);
SELECT count(*), sum(a.amount - b.amount) FROM purchase a JOIN purchase b ON a.customer = b.customer AND a.day < b.day
WHERE a.customer < 1500;
SELECT name, (SELECT group_concat(amount) FROM (SELECT amount FROM purchase WHERE customer = c.id ORDER BY amount LIMIT 4))
FROM customer c ORDER BY name DESC LIMIT 8;
SELECT count(*) FROM (SELECT amount FROM purchase WHERE id % 2 EXCEPT SELECT customer FROM purchase INTERSECT SELECT id * 3 FROM customer);

CREATE TRIGGER note_change AFTER UPDATE OF amount ON purchase BEGIN
  INSERT INTO audit VALUES (new.item, new.amount - old.amount) ON CONFLICT(what) DO UPDATE SET total = total + excluded.total;
END;
UPDATE purchase SET amount = amount * 3 / 2, note = CAST(hex(item) AS BLOB) WHERE id % 5 = 0;
SAVEPOINT trial;
DELETE FROM customer WHERE region < 6;
SELECT count(*) FROM purchase;
ROLLBACK TO trial;
RELEASE trial;
DELETE FROM purchase WHERE amount % 4 = 1;
SELECT count(*), sum(total), (SELECT sum(length(note)) FROM purchase) FROM audit;

SELECT sum(json_extract(value, '$.a[1]')), count(*) FROM json_each(
  (SELECT json_group_array(json_object('n', name, 'a', json_array(credit, region))) FROM customer));
SELECT 9223372036854775807 + 1, -9223372036854775808 / 7, 1e308 * 10, 5 / 2.0, 7 % -3, 1 << 62, round(2.675, 1), CAST('12e2x' AS INT);
SELECT printf('%,d|%10.3e|%-8s|%Q|%.3f', 1234567890, 0.000123456, 'é', 'it''s', 1e10 / 3), unicode('€'), quote(x'00ff');
SELECT datetime(1700000000, 'unixepoch', 'start of month', '+1 month', '-1 second'), julianday('2000-01-01 18:00');
SELECT replace(upper(trim('  a,b,c ')), ',', '::'), substr('häßlich', 2, 3), instr('haystack', 'st'), typeof(1.0), nullif(1, 1);

ALTER TABLE customer ADD COLUMN label TEXT AS (lower(name) || '/' || region);
ALTER TABLE purchase RENAME COLUMN amount TO price;
VACUUM;
PRAGMA integrity_check;
.mode box
SELECT * FROM customer WHERE id % 1000 = 1;
.mode csv
SELECT id, item, price, day FROM purchase ORDER BY price DESC, id LIMIT 5;
.schema
.sha3sum
