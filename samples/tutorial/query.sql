SELECT region,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY amount) AS amount,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY items) AS items,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY amount / items) AS price,
       percentile_cont(0.5) WITHIN GROUP (ORDER BY age) AS age
FROM orders JOIN customers USING (customer)
WHERE age < {days}
GROUP BY region
